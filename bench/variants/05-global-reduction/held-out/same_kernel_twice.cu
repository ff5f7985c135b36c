// Grid-stride sums with a shuffle block sum on up to 1024 blocks, then the same kernel on one.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int WARPS = BLOCK_SIZE / WARP_SIZE;

__device__ float warp_sum(float value) {
  for (int d = WARP_SIZE / 2; d > 0; d /= 2) value += __shfl_down_sync(FULL_MASK, value, d);
  return value;
}

// Thread 0 gets the result.
__device__ float block_sum(float value) {
  __shared__ float sums[WARPS];
  const int lane = threadIdx.x % WARP_SIZE;
  const int warp = threadIdx.x / WARP_SIZE;
  value = warp_sum(value);
  if (lane == 0) sums[warp] = value;
  __syncthreads();
  if (warp == 0) value = warp_sum(lane < WARPS ? sums[lane] : 0.0f);
  return value;
}

__global__ void partial_sums(const float* in, float* out, int n) {
  float sum = 0.0f;
  const int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) sum += in[i];
  sum = block_sum(sum);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

void global_sum(const float* in, float* result, float* scratch, int n) {
  const int needed = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
  const int blocks = needed < 1024 ? needed : 1024;
  partial_sums<<<blocks, BLOCK_SIZE>>>(in, scratch, n);
  partial_sums<<<1, BLOCK_SIZE>>>(scratch, result, blocks);
}
