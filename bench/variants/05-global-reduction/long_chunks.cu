// Uncoalesced chunks, on a grid that fills the card once.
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

__global__ void partial_sums(const float* in, float* out, int n) {
  float sum = 0;
  const int chunk = (n + gridDim.x * BLOCK_SIZE - 1) / (gridDim.x * BLOCK_SIZE);
  const int first = (blockIdx.x * BLOCK_SIZE + threadIdx.x) * chunk;
  for (int i = first; i < min(first + chunk, n); ++i) sum += in[i];
  sum = block_sum(sum);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

__global__ void final_sum(const float* in, float* out, int n) {
  float sum = 0;
  for (int i = threadIdx.x; i < n; i += BLOCK_SIZE) sum += in[i];
  sum = block_sum(sum);
  if (threadIdx.x == 0) *out = sum;
}

void global_sum(const float* in, float* result, float* scratch, int n) {
  const int blocks = 1024;
  partial_sums<<<blocks, BLOCK_SIZE>>>(in, scratch, n);
  final_sum<<<1, BLOCK_SIZE>>>(scratch, result, blocks);
}
