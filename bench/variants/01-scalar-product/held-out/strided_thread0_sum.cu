// Grid-stride loop on at most 1000 blocks; thread 0 adds up the shared slots and does the atomic.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;

__global__ void add_products(const float* a, const float* b, float* result, int n) {
  __shared__ float slots[BLOCK_SIZE];
  float sum = 0.0f;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    sum += a[i] * b[i];
  }
  slots[threadIdx.x] = sum;
  __syncthreads();

  if (threadIdx.x == 0) {
    float total = 0.0f;
    for (int j = 0; j < BLOCK_SIZE; j++) total += slots[j];
    atomicAdd(result, total);
  }
}

void scalar_product(const float* a, const float* b, float* result, int n) {
  gpuMemsetAsync(result, 0, sizeof(float));
  int blocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
  if (blocks > 1000) blocks = 1000;
  add_products<<<blocks, BLOCK_SIZE>>>(a, b, result, n);
}
