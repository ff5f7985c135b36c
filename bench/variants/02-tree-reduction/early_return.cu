// A thread returns as soon as it has no more work.
// also: UNROLLED=false
#include "lab.hpp"

constexpr bool UNROLLED = true;

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;
  const int size = UNROLLED ? BLOCK_SIZE : blockDim.x;
  sums[t] = i < n ? in[i] : 0.0f;
  for (int distance = size / 2; distance > 0; distance /= 2) {
    __syncthreads();
    if (t >= distance) return;
    sums[t] += sums[t + distance];
  }
  out[blockIdx.x] = sums[0];
}
