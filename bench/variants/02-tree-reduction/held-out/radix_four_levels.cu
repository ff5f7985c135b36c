// A tree of fan-in four: 256, 64, 16 and 4 values, so only four barriers.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float v[BLOCK_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;
  float sum = i < n ? in[i] : 0.0f;
  v[t] = sum;

#pragma unroll
  for (int q = BLOCK_SIZE / 4; q >= 1; q /= 4) {
    __syncthreads();
    if (t < q) {
      sum = (sum + v[t + q]) + (v[t + 2 * q] + v[t + 3 * q]);
      v[t] = sum;
    }
  }
  if (t == 0) out[blockIdx.x] = sum;
}
