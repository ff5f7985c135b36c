// 120 blocks stride over the input and sum with a tree; a single thread adds their 120 sums.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int NUM_BLOCKS = 120;

__global__ void partial_sums(const float* in, float* out, int n) {
  __shared__ float temp[BLOCK_SIZE];
  float acc = 0.0f;
  for (size_t i = blockIdx.x * BLOCK_SIZE + threadIdx.x; i < n; i += NUM_BLOCKS * BLOCK_SIZE) {
    acc += in[i];
  }
  temp[threadIdx.x] = acc;
  for (int active = BLOCK_SIZE / 2; active >= 1; active /= 2) {
    __syncthreads();
    if (threadIdx.x < active) temp[threadIdx.x] += temp[threadIdx.x + active];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = temp[0];
}

__global__ void final_sum(const float* partials, float* result) {
  float acc = 0.0f;
  for (int b = 0; b < NUM_BLOCKS; b++) acc += partials[b];
  *result = acc;
}

void global_sum(const float* in, float* result, float* scratch, int n) {
  partial_sums<<<NUM_BLOCKS, BLOCK_SIZE>>>(in, scratch, n);
  final_sum<<<1, 1>>>(scratch, result);
}
