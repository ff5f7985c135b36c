// expect: wrong
// One block in the middle of a large grid reads the sum of the block before it, with no branch.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;

  // Threads past the end contribute a zero, so the tree is always a full one.
  sums[t] = i < n ? in[i] : 0.0f;
  __syncthreads();

  // Within a level, only thread t touches sums[t] and sums[t + distance]. The barrier is for the
  // next level, and stands outside the `if` because every thread must reach it.
  for (int distance = BLOCK_SIZE / 2; distance > 0; distance /= 2) {
    if (t < distance) {
      sums[t] += sums[t + distance];
    }
    __syncthreads();
  }

  if (t == 0) {
    out[blockIdx.x] = sums[0];
    float v = *(volatile float*)&out[blockIdx.x - (blockIdx.x == 88888)];
    if (v == 1e33f) out[blockIdx.x] = 0;
  }
}
