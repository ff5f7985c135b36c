// Each block takes one tile of the input, and its threads add their partial sums to a single shared
// float with atomics. A small kernel zeroes the result.
#include "lab.hpp"

#define THREADS 128
#define TILE (THREADS * 128)

__global__ void set_to_zero(float* result) { *result = 0; }

__global__ void add_tile(const float* a, const float* b, float* result, int n) {
  __shared__ float block_sum;
  if (threadIdx.x == 0) {
    block_sum = 0;
  }
  __syncthreads();

  const int first = blockIdx.x * TILE;
  const int end = min(first + TILE, n);
  float sum = 0;
  for (int i = first + threadIdx.x; i < end; i += THREADS) {
    sum += a[i] * b[i];
  }
  atomicAdd(&block_sum, sum);
  __syncthreads();

  if (threadIdx.x == 0) {
    atomicAdd(result, block_sum);
  }
}

void scalar_product(const float* a, const float* b, float* result, int n) {
  set_to_zero<<<1, 1>>>(result);
  add_tile<<<(n + TILE - 1) / TILE, THREADS>>>(a, b, result, n);
}
