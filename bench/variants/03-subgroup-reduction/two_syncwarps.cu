// Barriers down to one warp, then two __syncwarp() a step.
// also: UNROLLED=false
#include "lab.hpp"

constexpr bool UNROLLED = true;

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
  if (t >= WARP_SIZE) return;
  for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
    const float sum = sums[t] + sums[t + distance];
    __syncwarp();
    sums[t] = sum;
    __syncwarp();
  }
  if (t == 0) out[blockIdx.x] = sums[0];
}
