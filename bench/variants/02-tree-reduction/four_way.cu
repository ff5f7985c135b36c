// A tree that joins four values at each level.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;
  sums[t] = i < n ? in[i] : 0.0f;
  __syncthreads();
  for (int distance = BLOCK_SIZE / 4; distance > 0; distance /= 4) {
    if (t < distance) {
      sums[t] += sums[t + distance] + sums[t + 2 * distance] + sums[t + 3 * distance];
    }
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = sums[0];
}
