// Each thread keeps its sum in a register. At each level the upper half of the working threads hand
// theirs down through shared memory, and retire. No slot is written twice.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float handed[BLOCK_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;
  float sum = i < n ? in[i] : 0.0f;

  for (int half = BLOCK_SIZE / 2; half > 0; half /= 2) {
    if (half <= t && t < 2 * half) {
      handed[t] = sum;
    }
    __syncthreads();
    if (t < half) {
      sum += handed[t + half];
    }
  }

  if (t == 0) {
    out[blockIdx.x] = sum;
  }
}
