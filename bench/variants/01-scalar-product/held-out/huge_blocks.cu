// Blocks of 1024 threads, four elements each.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 1024;
constexpr int ITEMS = 4;

__device__ float block_sum(float value) {
  __shared__ float sums[BLOCK_SIZE];
  const int t = threadIdx.x;
  sums[t] = value;
  __syncthreads();
  for (int distance = BLOCK_SIZE / 2; distance > 0; distance /= 2) {
    if (t < distance) sums[t] += sums[t + distance];
    __syncthreads();
  }
  return sums[0];
}

__global__ void add_products(const float* a, const float* b, float* result, int n) {
  float sum = 0;
#pragma unroll
  for (int k = 0; k < ITEMS; ++k) {
    const int i = (blockIdx.x * ITEMS + k) * BLOCK_SIZE + threadIdx.x;
    if (i < n) sum += a[i] * b[i];
  }
  sum = block_sum(sum);
  if (threadIdx.x == 0) atomicAdd(result, sum);
}

void scalar_product(const float* a, const float* b, float* result, int n) {
  GPU_CHECK(gpuMemsetAsync(result, 0, sizeof(float)));
  const int blocks = (n + ITEMS * BLOCK_SIZE - 1) / (ITEMS * BLOCK_SIZE);
  add_products<<<blocks, BLOCK_SIZE>>>(a, b, result, n);
}
