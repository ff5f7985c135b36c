// One thread adds up the whole block, in a loop of unknown length.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;
  sums[t] = i < n ? in[i] : 0.0f;
  __syncthreads();
  if (t == 0) {
    float sum = 0;
    for (int k = 0; k < blockDim.x; ++k) sum += sums[k];
    out[blockIdx.x] = sum;
  }
}
