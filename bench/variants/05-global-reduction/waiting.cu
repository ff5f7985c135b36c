// The host waits for each launch before it makes the next.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int BLOCKS = 1024;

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

__global__ void partial_sums(const float* in, float* out, int n) {
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += in[i];
  sum = tree_sum(sum);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

void global_sum(const float* in, float* result, float* scratch, int n) {
  partial_sums<<<BLOCKS, BLOCK_SIZE>>>(in, scratch, n);
  GPU_CHECK(gpuDeviceSynchronize());
  partial_sums<<<1, BLOCK_SIZE>>>(scratch, result, BLOCKS);
  GPU_CHECK(gpuDeviceSynchronize());
}
