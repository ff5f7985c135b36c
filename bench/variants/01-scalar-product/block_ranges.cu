// Each block walks a range of its own in double precision, and has a divergent tree.
// also: BLOCK_SIZE=128 RANGE=32768
// also: BLOCK_SIZE=256 RANGE=300000
#include "lab.hpp"

constexpr int BLOCK_SIZE = 512;
constexpr int RANGE = 2048;

__global__ void add_products(const float* a, const float* b, float* result, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const unsigned t = threadIdx.x;
  const int end = min(n, static_cast<int>(blockIdx.x + 1) * RANGE);
  double sum = 0;
  for (int i = blockIdx.x * RANGE + t; i < end; i += blockDim.x) sum += a[i] * b[i];
  sums[t] = sum;
  for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
    __syncthreads();
    if (t % (2 * distance) == 0) sums[t] += sums[t + distance];
  }
  if (t == 0) atomicAdd(result, sums[0]);
}

void scalar_product(const float* a, const float* b, float* result, int n) {
  GPU_CHECK(gpuMemsetAsync(result, 0, sizeof(float)));
  add_products<<<(n + RANGE - 1) / RANGE, BLOCK_SIZE>>>(a, b, result, n);
}
