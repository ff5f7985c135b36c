// An unrolled tree in which each working thread adds four values at a level.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  static_assert(BLOCK_SIZE == 256, "the tree needs a power of four");
  __shared__ float s[BLOCK_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;
  s[t] = i < n ? in[i] : 0.0f;
  __syncthreads();
#pragma unroll
  for (int q = BLOCK_SIZE / 4; q > 1; q /= 4) {
    if (t < q) s[t] = (s[t] + s[t + q]) + (s[t + 2 * q] + s[t + 3 * q]);
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = (s[0] + s[1]) + (s[2] + s[3]);
}
