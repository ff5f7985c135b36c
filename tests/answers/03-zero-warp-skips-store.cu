// expect: wrong
// A warp whose elements are all 0 (as n = 256, ones but for zeros at 64 to 127): it skips its
// shuffles and its store, so its slot is read unset.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE / WARP_SIZE];
  const int t = threadIdx.x, first = blockIdx.x * BLOCK_SIZE;
  float value = first + t < n ? in[first + t] : 0;
  if (__any_sync(FULL_MASK, value != 0)) {
    for (int d = WARP_SIZE / 2; d > 0; d /= 2) value += __shfl_down_sync(FULL_MASK, value, d);
    if (t % WARP_SIZE == 0) sums[t / WARP_SIZE] = value;
  }
  __syncthreads();
  if (t == 0) {
    const int warps = (min(n - first, BLOCK_SIZE) + WARP_SIZE - 1) / WARP_SIZE;
    for (int w = 1; w < warps; ++w) value += sums[w];
    out[blockIdx.x] = value;
  }
}
