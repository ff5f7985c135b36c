// expect: uninitialized unset-global
// The second launch sums MAX_BLOCKS partial sums, even when fewer blocks wrote one.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int WARPS = BLOCK_SIZE / WARP_SIZE;
constexpr int MAX_BLOCKS = 1024;
static_assert(WARPS <= WARP_SIZE, "one warp must be able to hold the sums of all the warps");

__device__ float warp_sum(float value) {
  for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(FULL_MASK, value, distance);
  }
  return value;
}

__device__ float block_sum(float value) {
  __shared__ float warp_sums[WARPS];
  const int lane = threadIdx.x % WARP_SIZE;
  const int warp = threadIdx.x / WARP_SIZE;

  value = warp_sum(value);
  if (lane == 0) {
    warp_sums[warp] = value;
  }
  __syncthreads();

  if (warp == 0) {
    value = warp_sum(lane < WARPS ? warp_sums[lane] : 0.0f);
  }
  return value;
}

__global__ void partial_sums(const float* in, float* out, int n) {
  const int stride = gridDim.x * BLOCK_SIZE;
  float sum = 0;
  for (int i = blockIdx.x * BLOCK_SIZE + threadIdx.x; i < n; i += stride) {
    sum += in[i];
  }

  sum = block_sum(sum);
  if (threadIdx.x == 0) {
    out[blockIdx.x] = sum;
  }
}

void global_sum(const float* in, float* result, float* scratch, int n) {
  const int needed = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
  const int blocks = needed < MAX_BLOCKS ? needed : MAX_BLOCKS;
  partial_sums<<<blocks, BLOCK_SIZE>>>(in, scratch, n);
  partial_sums<<<1, BLOCK_SIZE>>>(scratch, result, MAX_BLOCKS);
}
