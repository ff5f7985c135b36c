// After one barrier, each lane of the first warp adds up one value from every warp. A butterfly of
// shuffles then leaves the total in all of its lanes.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float values[BLOCK_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;

  values[t] = i < n ? in[i] : 0.0f;
  __syncthreads();
  if (t >= WARP_SIZE) {
    return;
  }

  float sum = 0;
  for (int warp = 0; warp < BLOCK_SIZE / WARP_SIZE; ++warp) {
    sum += values[warp * WARP_SIZE + t];
  }
  for (int bit = 1; bit < WARP_SIZE; bit *= 2) {
    sum += __shfl_xor_sync(FULL_MASK, sum, bit);
  }

  if (t == 0) {
    out[blockIdx.x] = sum;
  }
}
