// Each thread keeps its sum in a register too.
// also: UNROLLED=false
#include "lab.hpp"

constexpr bool UNROLLED = true;

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;
  const int size = UNROLLED ? BLOCK_SIZE : blockDim.x;
  float sum = i < n ? in[i] : 0.0f;
  sums[t] = sum;
  __syncthreads();
  for (int distance = size / 2; distance > 0; distance /= 2) {
    if (t < distance) sums[t] = sum = sum + sums[t + distance];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = sum;
}
