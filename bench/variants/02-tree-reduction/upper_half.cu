// The last threads of the block do the work.
// also: UNROLLED=false
#include "lab.hpp"

constexpr bool UNROLLED = true;

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;
  sums[t] = i < n ? in[i] : 0.0f;
  __syncthreads();
  const int size = UNROLLED ? BLOCK_SIZE : blockDim.x;
  for (int count = size / 2; count > 0; count /= 2) {
    if (t >= size - count) sums[t] += sums[t - count];
    __syncthreads();
  }
  if (t == size - 1) out[blockIdx.x] = sums[t];
}
