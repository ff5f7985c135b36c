// Sixteen threads add up a column each, and then one adds up their sums.
// also: BY_COLUMN=false
#include "lab.hpp"

constexpr bool BY_COLUMN = true;

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;
  sums[t] = i < n ? in[i] : 0.0f;
  __syncthreads();
  if (t < 16) {
    float sum = 0;
    for (int k = 0; k < BLOCK_SIZE / 16; ++k) sum += sums[BY_COLUMN ? 16 * k + t : 16 * t + k];
    sums[BY_COLUMN ? t : 16 * t] = sum;
  }
  __syncthreads();
  if (t != 0) return;
  float sum = 0;
  for (int k = 0; k < 16; ++k) sum += sums[BY_COLUMN ? k : 16 * k];
  out[blockIdx.x] = sum;
}
