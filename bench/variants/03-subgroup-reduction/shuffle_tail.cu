// Barriers down to one warp, then shuffles.
// also: UNROLLED=false
// also: OTHERS_LEAVE=false
#include "lab.hpp"

constexpr bool UNROLLED = true;
constexpr bool OTHERS_LEAVE = true;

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
  const int size = UNROLLED ? BLOCK_SIZE : blockDim.x;
  for (int distance = size / 2; distance >= WARP_SIZE; distance /= 2) {
    if (t < distance) sums[t] += sums[t + distance];
    __syncthreads();
  }
  if (OTHERS_LEAVE && t >= WARP_SIZE) return;
  const float sum = warp_sum(sums[t]);
  if (t == 0) out[blockIdx.x] = sum;
}
