// A printf that was left in each block.
// also: EVERY=1024
// also: EVERY=64
// also: EVERY=8
// also: BLOCKS=4096
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int BLOCKS = 1024;
constexpr int EVERY = 1;

__device__ float tree_sum(float value) {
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
  for (int i = blockIdx.x * BLOCK_SIZE + threadIdx.x; i < n; i += gridDim.x * BLOCK_SIZE) {
    sum += a[i] * b[i];
  }
  sum = tree_sum(sum);
  if (threadIdx.x != 0) return;
  if (blockIdx.x % EVERY == 0) printf("block %d has %f\n", blockIdx.x, sum);
  atomicAdd(result, sum);
}

void scalar_product(const float* a, const float* b, float* result, int n) {
  GPU_CHECK(gpuMemsetAsync(result, 0, sizeof(float)));
  add_products<<<BLOCKS, BLOCK_SIZE>>>(a, b, result, n);
}
