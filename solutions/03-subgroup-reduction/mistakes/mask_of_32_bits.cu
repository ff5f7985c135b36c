// expect: warp-mask mask-assumes-32-lanes
// The mask 0xffffffff does not name the upper half of a 64-lane warp, which calls too.
#include "lab.hpp"

constexpr int WARPS = BLOCK_SIZE / WARP_SIZE;
static_assert(WARPS <= WARP_SIZE, "one warp must be able to hold the sums of all the warps");

__device__ float warp_sum(float value) {
  for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(0xffffffff, value, distance);
  }
  return value;
}

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float warp_sums[WARPS];
  const int lane = threadIdx.x % WARP_SIZE;
  const int warp = threadIdx.x / WARP_SIZE;
  const int i = blockIdx.x * BLOCK_SIZE + threadIdx.x;

  const float sum = warp_sum(i < n ? in[i] : 0.0f);
  if (lane == 0) {
    warp_sums[warp] = sum;
  }
  __syncthreads();

  if (warp == 0) {
    const float total = warp_sum(lane < WARPS ? warp_sums[lane] : 0.0f);
    if (lane == 0) {
      out[blockIdx.x] = total;
    }
  }
}
