// Each warp runs its own tree in shared memory, and thread 0 adds the roots.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const int t = threadIdx.x;
  const int lane = t % WARP_SIZE;
  const int i = blockIdx.x * BLOCK_SIZE + t;
  float mine = i < n ? in[i] : 0.0f;
  sums[t] = mine;
  for (int d = WARP_SIZE / 2; d > 0; d /= 2) {
    __syncwarp();
    if (lane < d) {
      mine += sums[t + d];
      sums[t] = mine;
    }
  }
  __syncthreads();
  if (t == 0) {
    for (int root = WARP_SIZE; root < BLOCK_SIZE; root += WARP_SIZE) mine += sums[root];
    out[blockIdx.x] = mine;
  }
}
