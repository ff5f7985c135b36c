// Each warp adds up a range of its own, with no shared memory.
// also: BLOCK_SIZE=512 RANGE=16384
#include "lab.hpp"

constexpr int BLOCK_SIZE = 128;
constexpr int RANGE = 512;

__device__ float warp_sum(float value) {
  for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(FULL_MASK, value, distance);
  }
  return value;
}

__global__ void range_sums(const float* in, float* out, int n) {
  const int range = (blockIdx.x * blockDim.x + threadIdx.x) / WARP_SIZE;
  const int lane = threadIdx.x % WARP_SIZE;
  float sum = 0;
  for (int i = range * RANGE + lane; i < min(n, (range + 1) * RANGE); i += WARP_SIZE) sum += in[i];
  sum = warp_sum(sum);
  if (lane == 0 && range * RANGE < n) out[range] = sum;
}

void global_sum(const float* in, float* result, float* scratch, int n) {
  const int ranges = (n + RANGE - 1) / RANGE;
  const int blocks = (ranges * WARP_SIZE + BLOCK_SIZE - 1) / BLOCK_SIZE;
  range_sums<<<blocks, BLOCK_SIZE>>>(in, ranges > 1 ? scratch : result, n);
  if (ranges > 1) global_sum(scratch, result, scratch + ranges, ranges);
}
