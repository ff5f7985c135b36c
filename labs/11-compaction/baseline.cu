// The baseline to beat: each element that is kept takes its place with an atomic. It is right, but
// all the warps of the device queue for one address.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;

__global__ void keep_small(const int* in, int* out, int* count, int n, int limit) {
  const int i = blockIdx.x * BLOCK_SIZE + threadIdx.x;
  if (i < n && in[i] < limit) {
    out[atomicAdd(count, 1)] = in[i];
  }
}

void compact(const int* in, int* out, int* count, int n, int limit) {
  GPU_CHECK(gpuMemsetAsync(count, 0, sizeof(int)));
  keep_small<<<(n + BLOCK_SIZE - 1) / BLOCK_SIZE, BLOCK_SIZE>>>(in, out, count, n, limit);
}
