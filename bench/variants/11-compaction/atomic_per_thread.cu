// Each thread counts twelve elements, takes its room by one shared atomic, and stores them.
#include "lab.hpp"

constexpr int THREADS = 256;
constexpr int EACH = 12;

__global__ void keep_small(const int* in, int* out, int* count, int n, int limit) {
  __shared__ int total, block_start;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  int values[EACH];
  int mine = 0;
  for (int k = 0; k < EACH; ++k) {
    const int i = (blockIdx.x * EACH + k) * THREADS + threadIdx.x;
    values[k] = i < n ? in[i] : limit;
    if (values[k] < limit) ++mine;
  }
  int place = mine > 0 ? atomicAdd(&total, mine) : 0;
  __syncthreads();
  if (threadIdx.x == 0) block_start = atomicAdd(count, total);
  __syncthreads();
  place += block_start;
  for (int k = 0; k < EACH; ++k) {
    if (values[k] < limit) out[place++] = values[k];
  }
}

void compact(const int* in, int* out, int* count, int n, int limit) {
  GPU_CHECK(gpuMemsetAsync(count, 0, sizeof(int)));
  keep_small<<<(n - 1) / (THREADS * EACH) + 1, THREADS>>>(in, out, count, n, limit);
}
