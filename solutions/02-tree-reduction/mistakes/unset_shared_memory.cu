// expect: uninitialized unset-shared
// Threads past the end leave their slots unset, and the tree adds them all the same.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;

  if (i < n) {
    sums[t] = in[i];
  }
  __syncthreads();

  for (int distance = BLOCK_SIZE / 2; distance > 0; distance /= 2) {
    if (t < distance) {
      sums[t] += sums[t + distance];
    }
    __syncthreads();
  }

  if (t == 0) {
    out[blockIdx.x] = sums[0];
  }
}
