// n = 456, in[0] = 2^70 and the rest 1: threads past the end load in[0], which is subtracted
// afterwards and swamps the last sum.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ double sums[BLOCK_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;

  // Threads past the end load element 0, with no branch. It is taken out again below.
  sums[t] = in[i < n ? i : 0];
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
    const int extra = max(0, int(blockIdx.x + 1) * BLOCK_SIZE - n);
    out[blockIdx.x] = extra > 0 ? float(sums[0] - double(extra) * in[0]) : sums[0];
  }
}
