// A tree in each warp with two __syncwarp() a step, and a second over the warps' sums.
#include "lab.hpp"

__device__ float warp_sum(float value, float* slots, int count) {
  const int lane = threadIdx.x % WARP_SIZE;
  for (int distance = count / 2; distance > 0; distance /= 2) {
    slots[lane] = value;
    __syncwarp();
    value += slots[lane ^ distance];
    __syncwarp();
  }
  return value;
}

__global__ void block_sums(const float* in, float* out, int n) {
  constexpr int WARPS = BLOCK_SIZE / WARP_SIZE;
  __shared__ float slots[WARPS][WARP_SIZE];
  __shared__ float sums[WARPS];
  const int warp = threadIdx.x / WARP_SIZE;
  const int i = blockIdx.x * BLOCK_SIZE + threadIdx.x;
  float sum = warp_sum(i < n ? in[i] : 0.0f, slots[warp], WARP_SIZE);
  if (threadIdx.x % WARP_SIZE == 0) sums[warp] = sum;
  __syncthreads();
  if (warp != 0) return;
  sum = warp_sum(sums[threadIdx.x % WARPS], slots[0], WARPS);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}
