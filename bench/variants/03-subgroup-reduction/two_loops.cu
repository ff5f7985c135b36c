// One loop with barriers, and a second with __syncwarp() that no warp leaves.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const unsigned t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;
  sums[t] = i < n ? in[i] : 0.0f;
  __syncthreads();
  unsigned distance = blockDim.x / 2;
  for (; distance > warpSize; distance >>= 1) {
    if (t < distance) sums[t] += sums[t + distance];
    __syncthreads();
  }
  for (; distance > 0; distance >>= 1) {
    if (t < distance) sums[t] += sums[t + distance];
    __syncwarp();
  }
  if (t == 0) out[blockIdx.x] = sums[0];
}
