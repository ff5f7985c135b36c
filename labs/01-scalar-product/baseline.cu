// The baseline to beat: one thread and one atomic for each element. It is right, but every thread
// of the grid queues for the same four bytes.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;

__global__ void add_products(const float* a, const float* b, float* result, int n) {
  const int i = blockIdx.x * BLOCK_SIZE + threadIdx.x;
  if (i < n) {
    atomicAdd(result, a[i] * b[i]);
  }
}

void scalar_product(const float* a, const float* b, float* result, int n) {
  GPU_CHECK(gpuMemsetAsync(result, 0, sizeof(float)));
  const int blocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
  add_products<<<blocks, BLOCK_SIZE>>>(a, b, result, n);
}
