// One product a thread in blocks of 512, a shared-memory tree, and one atomic a block.
#include "lab.hpp"

#define THREADS 512

__global__ void dot(const float* a, const float* b, float* result, int n) {
  __shared__ float cache[THREADS];
  int tid = threadIdx.x;
  int gid = blockIdx.x * THREADS + tid;

  if (gid < n)
    cache[tid] = a[gid] * b[gid];
  else
    cache[tid] = 0;
  __syncthreads();

  int half = blockDim.x / 2;
  while (half != 0) {
    if (tid < half) cache[tid] += cache[tid + half];
    __syncthreads();
    half /= 2;
  }
  if (tid == 0) atomicAdd(result, cache[0]);
}

void scalar_product(const float* a, const float* b, float* result, int n) {
  GPU_CHECK(gpuMemset(result, 0, sizeof(float)));
  dot<<<(n + THREADS - 1) / THREADS, THREADS>>>(a, b, result, n);
}
