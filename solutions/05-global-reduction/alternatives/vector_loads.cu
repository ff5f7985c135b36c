// Loads four floats at a time, and sums each block with a tree in shared memory.
#include "lab.hpp"

constexpr int THREADS = 256;

__global__ void sum_blocks(const float* in, float* out, int n) {
  __shared__ float sums[THREADS];
  const int t = threadIdx.x;
  const int thread = blockIdx.x * THREADS + t;
  const int quads = n / 4;

  float sum = 0;
  for (int q = thread; q < quads; q += gridDim.x * THREADS) {
    const float4 quad = reinterpret_cast<const float4*>(in)[q];
    sum += (quad.x + quad.y) + (quad.z + quad.w);
  }
  // Up to three elements are left over, for the first threads of the grid.
  if (4 * quads + thread < n) {
    sum += in[4 * quads + thread];
  }
  sums[t] = sum;

  for (int distance = THREADS / 2; distance > 0; distance /= 2) {
    __syncthreads();
    if (t < distance) {
      sums[t] += sums[t + distance];
    }
  }
  if (t == 0) {
    out[blockIdx.x] = sums[0];
  }
}

void global_sum(const float* in, float* result, float* scratch, int n) {
  const int needed = (n + 4 * THREADS - 1) / (4 * THREADS);
  const int blocks = needed < 1024 ? needed : 1024;
  sum_blocks<<<blocks, THREADS>>>(in, scratch, n);
  sum_blocks<<<1, THREADS>>>(scratch, result, blocks);
}
