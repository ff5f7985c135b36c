// Each thread of the first launch leaves a sum of its own, and two more launches add those up.
// also: BLOCKS=3000
// also: BLOCKS=100
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int BLOCKS = 200;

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

__device__ float strided_sum(const float* in, int n) {
  float sum = 0;
  for (long long i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += in[i];
  return sum;
}

__global__ void thread_sums(const float* in, float* out, int n) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = strided_sum(in, n);
}

__global__ void block_sums(const float* in, float* out, int n) {
  const float sum = tree_sum(strided_sum(in, n));
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

void global_sum(const float* in, float* result, float* scratch, int n) {
  const int blocks = min(BLOCKS, n / (16 * BLOCK_SIZE) + 4);
  thread_sums<<<blocks, BLOCK_SIZE>>>(in, scratch + 64, n);
  block_sums<<<64, BLOCK_SIZE>>>(scratch + 64, scratch, blocks * BLOCK_SIZE);
  block_sums<<<1, BLOCK_SIZE>>>(scratch, result, 64);
}
