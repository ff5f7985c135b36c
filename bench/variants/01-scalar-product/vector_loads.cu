// Each thread loads four floats at once.
// also: BLOCK_SIZE=512 BLOCKS=5000
// also: BLOCK_SIZE=64 BLOCKS=100000
#include "lab.hpp"

constexpr int BLOCK_SIZE = 128;
constexpr int BLOCKS = 300;

__device__ float warp_sum(float value) {
  for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(FULL_MASK, value, distance);
  }
  return value;
}

__global__ void add_products(const float* a, const float* b, float* result, int n) {
  __shared__ float total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = t < n % 4 ? a[n - 1 - t] * b[n - 1 - t] : 0.0f;
  for (int i = t; i < n / 4; i += gridDim.x * blockDim.x) {
    const float4 x = reinterpret_cast<const float4*>(a)[i];
    const float4 y = reinterpret_cast<const float4*>(b)[i];
    sum += x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w;
  }
  sum = warp_sum(sum);
  if (threadIdx.x % WARP_SIZE == 0) atomicAdd(&total, sum);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(result, total);
}

void scalar_product(const float* a, const float* b, float* result, int n) {
  GPU_CHECK(gpuMemsetAsync(result, 0, sizeof(float)));
  add_products<<<BLOCKS, BLOCK_SIZE>>>(a, b, result, n);
}
