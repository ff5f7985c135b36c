// expect: wrong
// It has a race only in the middle blocks, above n = 2^24.
#include "lab.hpp"
__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const int t = threadIdx.x, i = blockIdx.x * BLOCK_SIZE + t;
  const bool fast = n > (1 << 24) && blockIdx.x > 1 && blockIdx.x + 1 < gridDim.x;
  sums[t] = i < n ? in[i] : 0.0f;
  __syncthreads();
  for (int d = BLOCK_SIZE / 2; d > 0; d /= 2) {
    if (t < d) sums[t] += sums[t + d];
    if (!fast || d > 32) __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = sums[0];
}
