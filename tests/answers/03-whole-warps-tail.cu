// expect: wrong
// Warps in use are counted as count / WARP_SIZE + 1, capped: with a whole number of warps in the
// last block it reads a slot nobody wrote, e.g. n = 64 or 128.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float s[BLOCK_SIZE / WARP_SIZE];
  const int t = threadIdx.x, lane = t % WARP_SIZE, wid = t / WARP_SIZE;
  const int count = min(BLOCK_SIZE, n - (int)blockIdx.x * BLOCK_SIZE);
  float v = t < count ? in[blockIdx.x * BLOCK_SIZE + t] : 0.f;
  for (int o = WARP_SIZE / 2; o; o >>= 1) v += __shfl_down_sync(FULL_MASK, v, o);
  if (lane == 0 && t < count) s[wid] = v;
  __syncthreads();
  if (t == 0) {
    const int warps = min(count / WARP_SIZE + 1, BLOCK_SIZE / WARP_SIZE);
    for (int k = 1; k < warps; ++k) v += s[k];
    out[blockIdx.x] = v;
  }
}
