// The baseline to beat: one atomic for each element. It is right, but all the threads queue for it.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;

__global__ void add_neighbours(const float* in, float* result, int n) {
  const int i = blockIdx.x * BLOCK_SIZE + threadIdx.x;
  if (i < n) {
    atomicAdd(result, in[i] * in[i + 1 < n ? i + 1 : 0]);
  }
}

void correlate(const float* in, float* result, int n) {
  GPU_CHECK(gpuMemsetAsync(result, 0, sizeof(float)));
  const int blocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
  add_neighbours<<<blocks, BLOCK_SIZE>>>(in, result, n);
}
