// The baseline to beat: the block sums of lab 2, launched again and again until one value is left.
// It is right, but it pays for a whole tree of barriers for every BLOCK_SIZE elements.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const unsigned t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;

  sums[t] = i < n ? in[i] : 0.0f;
  __syncthreads();

  for (unsigned distance = blockDim.x / 2; distance > 0; distance /= 2) {
    if (t < distance) {
      sums[t] += sums[t + distance];
    }
    __syncthreads();
  }

  if (t == 0) {
    out[blockIdx.x] = sums[0];
  }
}

void global_sum(const float* in, float* result, float* scratch, int n) {
  // Each level reads the sums of the level before, and puts its own behind them.
  while (n > BLOCK_SIZE) {
    const int blocks = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
    block_sums<<<blocks, BLOCK_SIZE>>>(in, scratch, n);
    in = scratch;
    scratch += blocks;
    n = blocks;
  }
  block_sums<<<1, BLOCK_SIZE>>>(in, result, n);
}
