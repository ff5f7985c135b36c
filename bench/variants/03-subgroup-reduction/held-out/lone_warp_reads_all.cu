// Only the first warp works: it reads the block's elements itself and shuffles, with no barrier.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  if (threadIdx.x >= WARP_SIZE) return;
  const int first = blockIdx.x * BLOCK_SIZE + threadIdx.x;

  float acc = 0.0f;
#pragma unroll
  for (int k = 0; k < BLOCK_SIZE; k += WARP_SIZE) {
    acc += first + k < n ? in[first + k] : 0.0f;
  }
#pragma unroll
  for (int d = WARP_SIZE / 2; d >= 1; d /= 2) acc += __shfl_down_sync(FULL_MASK, acc, d);

  if (threadIdx.x == 0) out[blockIdx.x] = acc;
}
