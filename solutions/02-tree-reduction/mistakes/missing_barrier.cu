// expect: shared-race race-in-block
// A level starts before the level before it has finished.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;

  sums[t] = i < n ? in[i] : 0.0f;
  __syncthreads();

  for (int distance = BLOCK_SIZE / 2; distance > 0; distance /= 2) {
    if (t < distance) {
      sums[t] += sums[t + distance];
    }
  }

  if (t == 0) {
    out[blockIdx.x] = sums[0];
  }
}
