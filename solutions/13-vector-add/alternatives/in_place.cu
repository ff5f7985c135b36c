// The kernel adds b to the device's copy of a, which saves an array. A fixed number of threads walk
// through the elements.
#include "lab.hpp"

constexpr int BLOCKS = 64;
constexpr int BLOCK_SIZE = 256;

__global__ void add_to(float* sums, const float* b, int n) {
  for (int i = blockIdx.x * BLOCK_SIZE + threadIdx.x; i < n; i += BLOCKS * BLOCK_SIZE) {
    sums[i] += b[i];
  }
}

void vector_add(const float* a, const float* b, float* c, int n) {
  const size_t bytes = n * sizeof(float);
  float* sums = nullptr;
  float* device_b = nullptr;
  GPU_CHECK(gpuMalloc(&sums, bytes));
  GPU_CHECK(gpuMalloc(&device_b, bytes));
  GPU_CHECK(gpuMemcpy(sums, a, bytes, gpuMemcpyHostToDevice));
  GPU_CHECK(gpuMemcpy(device_b, b, bytes, gpuMemcpyHostToDevice));

  add_to<<<BLOCKS, BLOCK_SIZE>>>(sums, device_b, n);

  GPU_CHECK(gpuMemcpy(c, sums, bytes, gpuMemcpyDeviceToHost));
  GPU_CHECK(gpuFree(sums));
  GPU_CHECK(gpuFree(device_b));
}
