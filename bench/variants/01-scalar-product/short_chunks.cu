// Uncoalesced chunks of 32 elements.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;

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
  const int chunk = (n + gridDim.x * BLOCK_SIZE - 1) / (gridDim.x * BLOCK_SIZE);
  const int first = (blockIdx.x * BLOCK_SIZE + threadIdx.x) * chunk;
  for (int i = first; i < min(first + chunk, n); ++i) sum += a[i] * b[i];
  sum = block_sum(sum);
  if (threadIdx.x == 0) atomicAdd(result, sum);
}

void scalar_product(const float* a, const float* b, float* result, int n) {
  GPU_CHECK(gpuMemsetAsync(result, 0, sizeof(float)));
  const int blocks = 8192;
  add_products<<<blocks, BLOCK_SIZE>>>(a, b, result, n);
}
