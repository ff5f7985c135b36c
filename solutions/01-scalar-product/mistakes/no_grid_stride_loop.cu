// expect: wrong-result
// The grid is fixed and each thread takes one element, so a large input is cut short.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int BLOCKS = 512;

__global__ void add_products(const float* a, const float* b, float* result, int n) {
  __shared__ float partial_sums[BLOCK_SIZE];

  const int i = blockIdx.x * BLOCK_SIZE + threadIdx.x;
  const float sum = i < n ? a[i] * b[i] : 0.0f;

  partial_sums[threadIdx.x] = sum;
  __syncthreads();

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

  add_products<<<BLOCKS, BLOCK_SIZE>>>(a, b, result, n);
}
