// The baseline to beat: a tree with a block barrier at every level. It is right, but in the last
// levels the whole block waits for work that a single warp does.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const unsigned t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;

  sums[t] = i < n ? in[i] : 0.0f;
  __syncthreads();

  for (unsigned distance = blockDim.x / 2; distance > 0; distance /= 2) {
    if (t < distance) {
      sums[t] += sums[t + distance];
    }
    __syncthreads();
  }

  if (t == 0) {
    out[blockIdx.x] = sums[0];
  }
}
