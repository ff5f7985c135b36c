// Folds the values like a sheet of paper, first onto last, and does the first fold while loading.
#include "lab.hpp"

__device__ float element_or_zero(const float* in, int i, int n) { return i < n ? in[i] : 0.0f; }

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE / 2];
  const int t = threadIdx.x;
  const int first = blockIdx.x * BLOCK_SIZE;

  if (t < BLOCK_SIZE / 2) {
    sums[t] =
        element_or_zero(in, first + t, n) + element_or_zero(in, first + BLOCK_SIZE - 1 - t, n);
  }

  for (int count = BLOCK_SIZE / 2; count > 1; count /= 2) {
    __syncthreads();
    if (t < count / 2) {
      sums[t] = sums[t] + sums[count - 1 - t];
    }
  }

  // Thread 0 wrote this value itself, so it needs no barrier to see it.
  if (t == 0) {
    out[blockIdx.x] = sums[0];
  }
}
