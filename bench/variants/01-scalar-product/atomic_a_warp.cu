// One element a thread, and an atomic a warp.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;

__device__ float warp_sum(float value) {
  for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(FULL_MASK, value, distance);
  }
  return value;
}

__global__ void add_products(const float* a, const float* b, float* result, int n) {
  float sum = 0;
  const int i = blockIdx.x * BLOCK_SIZE + threadIdx.x;
  if (i < n) sum = a[i] * b[i];
  sum = warp_sum(sum);
  if (threadIdx.x % WARP_SIZE == 0) atomicAdd(result, sum);
}

void scalar_product(const float* a, const float* b, float* result, int n) {
  GPU_CHECK(gpuMemsetAsync(result, 0, sizeof(float)));
  const int blocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
  add_products<<<blocks, BLOCK_SIZE>>>(a, b, result, n);
}
