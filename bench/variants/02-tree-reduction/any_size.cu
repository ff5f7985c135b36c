// A tree that would suit a block of any size.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;
  sums[t] = i < n ? in[i] : 0.0f;
  __syncthreads();
  int count = min(static_cast<int>(blockDim.x), n - (i - t));
  while (count > 1) {
    const int half = (count + 1) / 2;
    if (t + half < count) sums[t] += sums[t + half];
    __syncthreads();
    count = half;
  }
  if (t == 0) out[blockIdx.x] = sums[0];
}
