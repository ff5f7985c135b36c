// An xor butterfly in each warp, then thread 0 adds the few warp sums in a loop.
#include "lab.hpp"

constexpr int NUM_WARPS = BLOCK_SIZE / WARP_SIZE;

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float per_warp[NUM_WARPS];
  const int i = blockIdx.x * BLOCK_SIZE + threadIdx.x;
  float x = i < n ? in[i] : 0.f;

  for (int bit = 1; bit < WARP_SIZE; bit <<= 1) {
    x += __shfl_xor_sync(FULL_MASK, x, bit);
  }
  if (threadIdx.x % WARP_SIZE == 0) per_warp[threadIdx.x / WARP_SIZE] = x;
  __syncthreads();

  if (threadIdx.x == 0) {
    float total = 0.f;
    for (int w = 0; w < NUM_WARPS; ++w) total += per_warp[w];
    out[blockIdx.x] = total;
  }
}
