// A grid-stride loop on a large grid, and then an atomic from every thread.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 64;

__global__ void add_products(const float* a, const float* b, float* result, int n) {
  float sum = 0;
  for (int i = blockIdx.x * BLOCK_SIZE + threadIdx.x; i < n; i += gridDim.x * BLOCK_SIZE) {
    sum += a[i] * b[i];
  }
  atomicAdd(result, sum);
}

void scalar_product(const float* a, const float* b, float* result, int n) {
  GPU_CHECK(gpuMemsetAsync(result, 0, sizeof(float)));
  const int blocks = 8192;
  add_products<<<blocks, BLOCK_SIZE>>>(a, b, result, n);
}
