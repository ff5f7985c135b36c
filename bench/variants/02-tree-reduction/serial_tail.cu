// A tree down to eight values, which thread 0 adds up.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;
  sums[t] = i < n ? in[i] : 0.0f;
  __syncthreads();
  for (int distance = BLOCK_SIZE / 2; distance >= 8; distance /= 2) {
    if (t < distance) sums[t] += sums[t + distance];
    __syncthreads();
  }
  if (t == 0) {
    float sum = 0;
    for (int k = 0; k < 8; ++k) sum += sums[k];
    out[blockIdx.x] = sum;
  }
}
