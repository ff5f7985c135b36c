// The baseline to beat: a tree in which every second, fourth, eighth, ... thread adds. It is right,
// but the working threads are spread over all the warps, so few warps ever get to rest.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const unsigned t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;

  sums[t] = i < n ? in[i] : 0.0f;
  __syncthreads();

  for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
    if (t % (2 * distance) == 0) {
      sums[t] += sums[t + distance];
    }
    __syncthreads();
  }

  if (t == 0) {
    out[blockIdx.x] = sums[0];
  }
}
