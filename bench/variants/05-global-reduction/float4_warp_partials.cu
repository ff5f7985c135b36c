// Warps sum float4s and write a partial sum each, which one block then adds.
#include "lab.hpp"

constexpr int THREADS = 256;

__device__ float warp_sum(float x) {
  for (int d = WARP_SIZE / 2; d > 0; d /= 2) x += __shfl_down_sync(FULL_MASK, x, d);
  return x;
}

__global__ void warp_partials(const float* __restrict__ in, float* partials, int n) {
  const int id = blockIdx.x * THREADS + threadIdx.x;
  const float4* quads = reinterpret_cast<const float4*>(in);
  float sum = id < n % 4 ? in[n - 1 - id] : 0.0f;
#pragma unroll 2
  for (int q = id; q < n / 4; q += gridDim.x * THREADS) {
    const float4 v = quads[q];
    sum += (v.x + v.y) + (v.z + v.w);
  }
  sum = warp_sum(sum);
  if (id % WARP_SIZE == 0) partials[id / WARP_SIZE] = sum;
}

__global__ void finish(const float* partials, float* result, int count) {
  __shared__ float sums[1024 / WARP_SIZE];
  const int t = threadIdx.x;
  float sum = 0;
  for (int i = t; i < count; i += 1024) sum += partials[i];
  sum = warp_sum(sum);
  if (t % WARP_SIZE == 0) sums[t / WARP_SIZE] = sum;
  __syncthreads();
  if (t < WARP_SIZE) {
    sum = warp_sum(t < 1024 / WARP_SIZE ? sums[t] : 0.0f);
    if (t == 0) *result = sum;
  }
}

void global_sum(const float* in, float* result, float* scratch, int n) {
  int blocks = n / (4 * THREADS) + 1;
  if (blocks > 792) blocks = 792;
  warp_partials<<<blocks, THREADS>>>(in, scratch, n);
  finish<<<1, 1024>>>(scratch, result, blocks * THREADS / WARP_SIZE);
}
