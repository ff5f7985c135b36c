// Thread 0 adds up the sums of its block.
// also: BLOCKS=262144
// also: BLOCKS=200
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int BLOCKS = 2048;

__global__ void add_products(const float* a, const float* b, float* result, int n) {
  __shared__ float sums[BLOCK_SIZE];
  float sum = 0;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    sum += a[i] * b[i];
  }
  sums[threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.x != 0) return;
  for (int k = 1; k < blockDim.x; ++k) sum += sums[k];
  atomicAdd(result, sum);
}

void scalar_product(const float* a, const float* b, float* result, int n) {
  GPU_CHECK(gpuMemsetAsync(result, 0, sizeof(float)));
  add_products<<<BLOCKS, BLOCK_SIZE>>>(a, b, result, n);
}
