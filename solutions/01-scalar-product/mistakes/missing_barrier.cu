// expect: shared-race race-in-block
// Thread 0 reads the partial sums without waiting for the threads that write them.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int MAX_BLOCKS = 1024;

__global__ void add_products(const float* a, const float* b, float* result, int n) {
  __shared__ float partial_sums[BLOCK_SIZE];

  const int stride = gridDim.x * BLOCK_SIZE;
  float sum = 0;
  for (int i = blockIdx.x * BLOCK_SIZE + threadIdx.x; i < n; i += stride) {
    sum += a[i] * b[i];
  }

  partial_sums[threadIdx.x] = sum;

  if (threadIdx.x == 0) {
    float block_sum = 0;
    for (int t = 0; t < BLOCK_SIZE; ++t) {
      block_sum += partial_sums[t];
    }
    atomicAdd(result, block_sum);
  }
}

void scalar_product(const float* a, const float* b, float* result, int n) {
  GPU_CHECK(gpuMemsetAsync(result, 0, sizeof(float)));

  const int needed = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
  const int blocks = needed < MAX_BLOCKS ? needed : MAX_BLOCKS;
  add_products<<<blocks, BLOCK_SIZE>>>(a, b, result, n);
}
