// expect: shared-race
// Nothing makes the other threads wait until thread 0 has claimed the stretch.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;

__global__ void compact(const int* in, int* out, int* count, int n) {
  __shared__ int kept;
  __shared__ int first;
  if (threadIdx.x == 0) {
    kept = 0;
  }
  __syncthreads();

  const int i = blockIdx.x * BLOCK_SIZE + threadIdx.x;
  const int value = i < n ? in[i] : 0;
  const int place = value > 0 ? atomicAdd(&kept, 1) : 0;
  __syncthreads();

  if (threadIdx.x == 0) {
    first = atomicAdd(count, kept);
  }

  if (value > 0) {
    out[first + place] = value;
  }
}

void keep_positive(const int* in, int* out, int* count, int n) {
  compact<<<(n + BLOCK_SIZE - 1) / BLOCK_SIZE, BLOCK_SIZE>>>(in, out, count, n);
}
