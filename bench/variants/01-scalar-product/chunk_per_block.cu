// Each block takes one chunk of 4096 products, and thread 0 adds the threads' sums.
#include "lab.hpp"

constexpr int THREADS = 128;
constexpr int CHUNK = 4096;

__global__ void add_products(const float* a, const float* b, float* result, int n) {
  __shared__ float sums[THREADS];
  const int begin = blockIdx.x * CHUNK;
  const int end = min(begin + CHUNK, n);
  float sum = 0;
  for (int i = begin + threadIdx.x; i < end; i += THREADS) sum += a[i] * b[i];
  sums[threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (int t = 1; t < THREADS; ++t) sum += sums[t];
    atomicAdd(result, sum);
  }
}

void scalar_product(const float* a, const float* b, float* result, int n) {
  GPU_CHECK(gpuMemsetAsync(result, 0, sizeof(float)));
  add_products<<<(n + CHUNK - 1) / CHUNK, THREADS>>>(a, b, result, n);
}
