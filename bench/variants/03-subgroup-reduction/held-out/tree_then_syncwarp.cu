// Design A: block barriers down to one warp, which finishes in shared memory with __syncwarp.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float s[BLOCK_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;
  s[t] = i < n ? in[i] : 0.0f;
  __syncthreads();

  for (int d = BLOCK_SIZE / 2; d >= WARP_SIZE; d /= 2) {
    if (t < d) s[t] += s[t + d];
    __syncthreads();
  }

  if (t < WARP_SIZE) {
    for (int d = WARP_SIZE / 2; d > 0; d /= 2) {
      if (t < d) s[t] += s[t + d];
      __syncwarp();
    }
    if (t == 0) out[blockIdx.x] = s[0];
  }
}
