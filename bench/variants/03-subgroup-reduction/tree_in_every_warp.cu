// Each warp has a tree of its own in shared memory, and thread 0 adds up their sums.
// also: UNROLLED=false
#include "lab.hpp"

constexpr bool UNROLLED = true;

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;
  const int lane = t % WARP_SIZE;
  const int width = UNROLLED ? WARP_SIZE : warpSize;
  sums[t] = i < n ? in[i] : 0.0f;
  __syncwarp();
  for (int distance = width / 2; distance > 0; distance /= 2) {
    if (lane < distance) sums[t] += sums[t + distance];
    __syncwarp();
  }
  __syncthreads();
  if (t != 0) return;
  float sum = 0;
  for (int k = 0; k < BLOCK_SIZE; k += WARP_SIZE) sum += sums[k];
  out[blockIdx.x] = sum;
}
