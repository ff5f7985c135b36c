// Two elements a thread, launched until one value is left.
// also: BLOCK_SIZE=256
// also: BLOCK_SIZE=1024
#include "lab.hpp"

constexpr int BLOCK_SIZE = 512;

__global__ void block_sums(const float* in, float* out, int n) {
  extern __shared__ float sums[];
  const unsigned t = threadIdx.x;
  const unsigned i = blockIdx.x * blockDim.x * 2 + t;
  float sum = i < n ? in[i] : 0.0f;
  if (i + blockDim.x < n) sum += in[i + blockDim.x];
  sums[t] = sum;
  __syncthreads();
  for (unsigned distance = blockDim.x / 2; distance > 0; distance >>= 1) {
    if (t < distance) sums[t] += sums[t + distance];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = sums[0];
}

void global_sum(const float* in, float* result, float* scratch, int n) {
  const int blocks = (n + 2 * BLOCK_SIZE - 1) / (2 * BLOCK_SIZE);
  block_sums<<<blocks, BLOCK_SIZE, BLOCK_SIZE * sizeof(float)>>>(in, blocks > 1 ? scratch : result,
                                                                 n);
  if (blocks > 1) global_sum(scratch, result, scratch + blocks, blocks);
}
