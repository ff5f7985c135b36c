// The first warp does all the work, straight from global memory.
#include "lab.hpp"

__device__ float warp_sum(float value) {
  for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(FULL_MASK, value, distance);
  }
  return value;
}

__global__ void block_sums(const float* in, float* out, int n) {
  if (threadIdx.x >= WARP_SIZE) return;
  float sum = 0;
  for (int k = threadIdx.x; k < BLOCK_SIZE; k += WARP_SIZE) {
    const int i = blockIdx.x * BLOCK_SIZE + k;
    if (i < n) sum += in[i];
  }
  sum = warp_sum(sum);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}
