// A tree that checks the end of the input at each level.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const unsigned t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;
  if (i < n) sums[t] = in[i];
  __syncthreads();
  for (unsigned distance = blockDim.x / 2; distance > 0; distance >>= 1) {
    if (t < distance && i + distance < n) sums[t] += sums[t + distance];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = sums[0];
}
