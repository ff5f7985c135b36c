// The baseline's tree, with signed indices.
// also: UNROLLED=false
#include "lab.hpp"

constexpr bool UNROLLED = true;

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;
  sums[t] = i < n ? in[i] : 0.0f;
  __syncthreads();
  const int size = UNROLLED ? BLOCK_SIZE : blockDim.x;
  for (int distance = 1; distance < size; distance *= 2) {
    if (t % (2 * distance) == 0) sums[t] += sums[t + distance];
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = sums[0];
}
