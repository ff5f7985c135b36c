// expect: wrong
// n = 512500, zeros but for in[n - 1] = 1: a share is n / blocks rounded down and then up to whole
// rows, which is too small when the quotient is already whole rows.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int WARPS = BLOCK_SIZE / WARP_SIZE;
constexpr int MAX_BLOCKS = 1000;  // enough to fill a large card, and few for the second launch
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

// Sets out[b] to the sum of the `share` consecutive elements of block b.
__global__ void partial_sums(const float* in, float* out, int n, int share) {
  const int first = blockIdx.x * share;
  const int end = min(first + share, n);
  float sum = 0;
  for (int i = first + threadIdx.x; i < end; i += BLOCK_SIZE) {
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
  // Whole rows of BLOCK_SIZE keep every block's loads aligned.
  const int share = (n / blocks + BLOCK_SIZE - 1) / BLOCK_SIZE * BLOCK_SIZE;
  partial_sums<<<blocks, BLOCK_SIZE>>>(in, scratch, n, share);
  partial_sums<<<1, BLOCK_SIZE>>>(scratch, result, blocks, blocks);
}
