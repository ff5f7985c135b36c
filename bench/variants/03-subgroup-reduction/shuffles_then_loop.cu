// Shuffles within each warp, and thread 0 adds up the warps' sums.
// also: UNROLLED=false
#include "lab.hpp"

constexpr bool UNROLLED = true;

__device__ float warp_sum(float value) {
  for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(FULL_MASK, value, distance);
  }
  return value;
}

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[WARP_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * blockDim.x + t;
  float sum = warp_sum(i < n ? in[i] : 0.0f);
  if (t % WARP_SIZE == 0) sums[t / WARP_SIZE] = sum;
  __syncthreads();
  if (t != 0) return;
  for (int k = 1; k < (UNROLLED ? BLOCK_SIZE : blockDim.x) / WARP_SIZE; ++k) sum += sums[k];
  out[blockIdx.x] = sum;
}
