// A quarter of the threads add four values each, and the first warp finishes.
#include "lab.hpp"

__device__ float warp_sum(float value) {
  for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(FULL_MASK, value, distance);
  }
  return value;
}

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;
  sums[t] = i < n ? in[i] : 0.0f;
  __syncthreads();
  constexpr int QUARTER = BLOCK_SIZE / 4;
  if (t < QUARTER) sums[t] += sums[t + QUARTER] + sums[t + 2 * QUARTER] + sums[t + 3 * QUARTER];
  __syncthreads();
  if (t < WARP_SIZE) {
    float sum = 0;
    for (int k = t; k < QUARTER; k += WARP_SIZE) sum += sums[k];
    sum = warp_sum(sum);
    if (t == 0) out[blockIdx.x] = sum;
  }
}
