// Every warp adds up the whole block, though only one result is kept.
#include "lab.hpp"

__device__ float warp_sum(float value) {
  for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(FULL_MASK, value, distance);
  }
  return value;
}

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;
  sums[t] = i < n ? in[i] : 0.0f;
  __syncthreads();
  float sum = 0;
  for (int k = t % WARP_SIZE; k < blockDim.x; k += WARP_SIZE) sum += sums[k];
  sum = warp_sum(sum);
  if (t == 0) out[blockIdx.x] = sum;
}
