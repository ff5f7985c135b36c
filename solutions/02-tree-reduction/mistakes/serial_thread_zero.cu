// expect: rule loads_per_thread
// Thread 0 adds up all the values while the others wait.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;

  sums[t] = i < n ? in[i] : 0.0f;
  __syncthreads();

  if (t == 0) {
    float sum = 0;
    for (int k = 0; k < BLOCK_SIZE; ++k) {
      sum += sums[k];
    }
    out[blockIdx.x] = sum;
  }
}
