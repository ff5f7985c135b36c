// Sizes the grid from the card's multiprocessor count, and combines the partial sums in a tree in
// dynamic shared memory.
#include "lab.hpp"

__global__ void add_products(const float* a, const float* b, float* result, int n) {
  extern __shared__ float sums[];
  const unsigned t = threadIdx.x;

  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x) {
    sum += a[i] * b[i];
  }
  sums[t] = sum;

  // With the barrier at the top of the loop, the last level needs none: thread 0 wrote sums[0].
  for (unsigned distance = blockDim.x / 2; distance > 0; distance /= 2) {
    __syncthreads();
    if (t < distance) {
      sums[t] += sums[t + distance];
    }
  }
  if (t == 0) {
    atomicAdd(result, sums[0]);
  }
}

void scalar_product(const float* a, const float* b, float* result, int n) {
  constexpr int threads = 512;
  int device = 0;
  int multiprocessors = 0;
  GPU_CHECK(gpuGetDevice(&device));
  GPU_CHECK(gpuDeviceGetAttribute(&multiprocessors, gpuDevAttrMultiProcessorCount, device));

  const int needed = (n + threads - 1) / threads;
  const int blocks = needed < 4 * multiprocessors ? needed : 4 * multiprocessors;
  GPU_CHECK(gpuMemsetAsync(result, 0, sizeof(float)));
  add_products<<<blocks, threads, threads * sizeof(float)>>>(a, b, result, n);
}
