// Three levels of a tree whose indices conflict on the banks, then shuffles.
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
  for (int distance = 1; distance < BLOCK_SIZE / WARP_SIZE; distance *= 2) {
    const int k = 2 * distance * t;
    if (k < BLOCK_SIZE) sums[k] += sums[k + distance];
    __syncthreads();
  }
  if (t >= WARP_SIZE) return;
  const float sum = warp_sum(sums[t * (BLOCK_SIZE / WARP_SIZE)]);
  if (t == 0) out[blockIdx.x] = sum;
}
