// expect: shared-race
// Thread 0 adds up the products without waiting for the other threads to store them.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;

__global__ void add_neighbours(const float* in, float* result, int n) {
  __shared__ float products[BLOCK_SIZE];
  const int i = blockIdx.x * BLOCK_SIZE + threadIdx.x;

  products[threadIdx.x] = i < n ? in[i] * in[i + 1 < n ? i + 1 : 0] : 0.0f;

  if (threadIdx.x == 0) {
    float sum = 0;
    for (int t = 0; t < BLOCK_SIZE; ++t) {
      sum += products[t];
    }
    atomicAdd(result, sum);
  }
}

void correlate(const float* in, float* result, int n) {
  GPU_CHECK(gpuMemsetAsync(result, 0, sizeof(float)));
  const int blocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
  add_neighbours<<<blocks, BLOCK_SIZE>>>(in, result, n);
}
