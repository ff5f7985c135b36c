// Each thread loads pairs of floats, and the tree is in double precision.
// also: BLOCK_SIZE=128 PAIRS=5
// also: BLOCK_SIZE=1024 PAIRS=2
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int PAIRS = 1;

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ double sums[BLOCK_SIZE];
  const int t = threadIdx.x;
  double sum = 0;
  for (int k = 0; k < PAIRS; ++k) {
    const int i = 2 * ((blockIdx.x * BLOCK_SIZE + t) * PAIRS + k);
    if (i + 1 < n) {
      const float2 pair = *reinterpret_cast<const float2*>(in + i);
      sum += pair.x + pair.y;
    } else if (i < n) {
      sum += in[i];
    }
  }
  sums[t] = sum;
  for (int distance = BLOCK_SIZE / 2; distance > 0; distance /= 2) {
    __syncthreads();
    if (t < distance) sums[t] += sums[t + distance];
  }
  if (t == 0) out[blockIdx.x] = sums[0];
}

void global_sum(const float* in, float* result, float* scratch, int n) {
  const int blocks = (n + 2 * PAIRS * BLOCK_SIZE - 1) / (2 * PAIRS * BLOCK_SIZE);
  block_sums<<<blocks, BLOCK_SIZE>>>(in, blocks > 1 ? scratch : result, n);
  if (blocks > 1) global_sum(scratch, result, scratch + blocks + blocks % 2, blocks);
}
