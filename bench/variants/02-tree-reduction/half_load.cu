// Half of the threads load two elements each.
// also: UNROLLED=false
#include "lab.hpp"

constexpr bool UNROLLED = true;

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;
  const int size = UNROLLED ? BLOCK_SIZE : blockDim.x;
  if (t < size / 2) sums[t] = (i < n ? in[i] : 0.0f) + (i + size / 2 < n ? in[i + size / 2] : 0.0f);
  __syncthreads();
  for (int distance = size / 4; distance > 0; distance /= 2) {
    if (t < distance) sums[t] += sums[t + distance];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = sums[0];
}
