// Shuffles within each warp, and again over the warps' sums.
// also: UNROLLED=false
// also: OTHERS_LEAVE=false
// also: UNROLLED=false OTHERS_LEAVE=false
#include "lab.hpp"

constexpr bool UNROLLED = true;
constexpr bool OTHERS_LEAVE = true;

__device__ float warp_sum(float value) {
  for (int distance = (UNROLLED ? WARP_SIZE : warpSize) / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(FULL_MASK, value, distance);
  }
  return value;
}

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[WARP_SIZE];
  const int width = UNROLLED ? WARP_SIZE : warpSize;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int lane = threadIdx.x % width;
  float sum = warp_sum(i < n ? in[i] : 0.0f);
  if (lane == 0) sums[threadIdx.x / width] = sum;
  __syncthreads();
  if (OTHERS_LEAVE && threadIdx.x >= width) return;
  sum = warp_sum(lane < blockDim.x / width ? sums[lane] : 0.0f);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}
