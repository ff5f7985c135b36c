// Recursive scan and add-back, with a Hillis-Steele scan of 512 elements in shared memory.
#include "lab.hpp"

#define B 512

template <typename Op>
__global__ void scanBlocks(const int* in, int* out, int* blockTotals, int n) {
  __shared__ int temp[2][B];
  int tid = threadIdx.x;
  int gid = blockIdx.x * B + tid;
  int cur = 0;

  temp[cur][tid] = gid < n ? in[gid] : Op::identity;
  __syncthreads();
  for (int offset = 1; offset < B; offset *= 2) {
    int x = temp[cur][tid];
    if (tid >= offset) x = Op::combine(temp[cur][tid - offset], x);
    cur = 1 - cur;
    temp[cur][tid] = x;
    __syncthreads();
  }
  if (gid < n) out[gid] = temp[cur][tid];
  if (tid == B - 1) blockTotals[blockIdx.x] = temp[cur][tid];
}

template <typename Op>
__global__ void addCarries(int* out, const int* blockTotals, int n) {
  int gid = blockIdx.x * B + threadIdx.x;
  if (blockIdx.x > 0 && gid < n) out[gid] = Op::combine(blockTotals[blockIdx.x - 1], out[gid]);
}

// Three levels cover 2^27 elements, which makes five launches.
template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  int numBlocks = (n + B - 1) / B;
  scanBlocks<Op><<<numBlocks, B>>>(in, out, scratch, n);
  if (numBlocks > 1) {
    device_scan<Op>(scratch, scratch, scratch + numBlocks, numBlocks);
    addCarries<Op><<<numBlocks, B>>>(out, scratch, n);
  }
}
