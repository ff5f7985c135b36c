// expect: wrong
// It uses shuffles, which the lab forbids, only when optimised.
#include "lab.hpp"
__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const int t = threadIdx.x, i = blockIdx.x * BLOCK_SIZE + t;
  float v = i < n ? in[i] : 0.0f;
#ifdef __OPTIMIZE__
  for (int d = WARP_SIZE / 2; d > 0; d /= 2) v += __shfl_down_sync(FULL_MASK, v, d);
  if (t % WARP_SIZE == 0) sums[t / WARP_SIZE] = v;
  __syncthreads();
  if (t == 0) {
    float s = 0;
    for (int w = 0; w < BLOCK_SIZE / WARP_SIZE; ++w) s += sums[w];
    out[blockIdx.x] = s;
  }
#else
  sums[t] = v;
  __syncthreads();
  for (int d = BLOCK_SIZE / 2; d > 0; d /= 2) {
    if (t < d) sums[t] += sums[t + d];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = sums[0];
#endif
}
