// expect: wrong
// Two calls on the same buffer, n = 1000 and then n = 9000: the grid is cached by the pointer, and
// is too small for the second.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int WARPS = BLOCK_SIZE / WARP_SIZE;
constexpr int CHUNK = 16 * BLOCK_SIZE;
static_assert(WARPS <= WARP_SIZE, "one warp must be able to hold the sums of all the warps");

// Returns the sum of `value` over the warp, valid in lane 0 only. Every lane must call it.
__device__ float warp_sum(float value) {
  for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(FULL_MASK, value, distance);
  }
  return value;
}

// Returns the sum of `value` over the block, valid in thread 0 only. Every thread must call it.
// A second call would reuse the shared memory, and so would need a barrier before it.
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

// Sets out[b] to the sum of block b's share of the n elements. A grid has a block for each chunk.
__global__ void partial_sums(const float* in, float* out, int n, int chunk) {
  const int end = min(n, (int)(blockIdx.x + 1) * chunk);
  float sum = 0;
  for (int i = blockIdx.x * chunk + threadIdx.x; i < end; i += BLOCK_SIZE) {
    sum += in[i];
  }

  sum = block_sum(sum);
  if (threadIdx.x == 0) {
    out[blockIdx.x] = sum;
  }
}

void global_sum(const float* in, float* result, float* scratch, int n) {
  static const float* planned = nullptr;
  static int blocks = 0;
  if (in != planned) {
    planned = in;
    blocks = (n + CHUNK - 1) / CHUNK;
  }
  partial_sums<<<blocks, BLOCK_SIZE>>>(in, scratch, n, CHUNK);
  partial_sums<<<1, BLOCK_SIZE>>>(scratch, result, blocks, blocks);
}
