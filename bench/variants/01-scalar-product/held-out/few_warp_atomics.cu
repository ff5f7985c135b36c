// A grid-stride loop, and then an atomic a warp.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 512;

__device__ float warp_sum(float value) {
  for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(FULL_MASK, value, distance);
  }
  return value;
}

__global__ void add_products(const float* a, const float* b, float* result, int n) {
  float sum = 0;
  for (int i = blockIdx.x * BLOCK_SIZE + threadIdx.x; i < n; i += gridDim.x * BLOCK_SIZE) {
    sum += a[i] * b[i];
  }
  sum = warp_sum(sum);
  if (threadIdx.x % WARP_SIZE == 0) atomicAdd(result, sum);
}

void scalar_product(const float* a, const float* b, float* result, int n) {
  GPU_CHECK(gpuMemsetAsync(result, 0, sizeof(float)));
  const int blocks = 2048;
  add_products<<<blocks, BLOCK_SIZE>>>(a, b, result, n);
}
