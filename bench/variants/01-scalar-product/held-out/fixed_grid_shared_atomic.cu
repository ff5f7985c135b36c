// A fixed grid of 256 blocks of 128; threads stride, then atomicAdd into one shared float.
#include "lab.hpp"

const int BLOCK_SIZE = 128;
const int GRID_SIZE = 256;

__global__ void add_products(const float* a, const float* b, float* result, int n) {
  __shared__ float blockSum;
  if (threadIdx.x == 0) blockSum = 0.0f;
  __syncthreads();

  float threadSum = 0.0f;
  int index = threadIdx.x + blockIdx.x * blockDim.x;
  while (index < n) {
    threadSum += a[index] * b[index];
    index += blockDim.x * gridDim.x;
  }
  atomicAdd(&blockSum, threadSum);
  __syncthreads();

  if (threadIdx.x == 0) atomicAdd(result, blockSum);
}

void scalar_product(const float* a, const float* b, float* result, int n) {
  gpuMemsetAsync(result, 0, sizeof(*result));
  add_products<<<GRID_SIZE, BLOCK_SIZE>>>(a, b, result, n);
}
