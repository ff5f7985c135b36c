// Packed in shared memory, in other shapes.
// also: BLOCK_SIZE=512 ROUNDS=3
// also: BLOCK_SIZE=64 ROUNDS=4
#include "lab.hpp"

constexpr int BLOCK_SIZE = 128;
constexpr int WARPS = BLOCK_SIZE / WARP_SIZE;
constexpr int ROUNDS = 8;  // the elements of each thread
constexpr int TILE = ROUNDS * BLOCK_SIZE;

// Reserves `wanted` places for this warp, and returns the first. Every thread of the block must
// call it, once, and all the lanes of a warp must want the same.
__device__ int reserve(int* count, int wanted) {
  __shared__ int starts[WARPS];  // within the block's room
  __shared__ int block_start;
  const int warp = threadIdx.x / WARP_SIZE;
  if (threadIdx.x % WARP_SIZE == 0) {
    starts[warp] = wanted;
  }
  __syncthreads();

  if (threadIdx.x == 0) {
    int total = 0;
    for (int w = 0; w < WARPS; ++w) {
      const int own = starts[w];
      starts[w] = total;
      total += own;
    }
    block_start = atomicAdd(count, total);
  }
  __syncthreads();
  return block_start + starts[warp];
}

__global__ void keep_small(const int* in, int* out, int* count, int n, int limit) {
  __shared__ int stages[WARPS][ROUNDS * WARP_SIZE];
  int* stage = stages[threadIdx.x / WARP_SIZE];
  const int lane = threadIdx.x % WARP_SIZE;

  int values[ROUNDS];
  for (int round = 0; round < ROUNDS; ++round) {
    const int i = blockIdx.x * TILE + round * BLOCK_SIZE + threadIdx.x;
    values[round] = i < n ? in[i] : limit;
  }
  int kept = 0;
  for (int round = 0; round < ROUNDS; ++round) {
    const LaneMask votes = __ballot_sync(FULL_MASK, values[round] < limit);
    if (values[round] < limit) {
      stage[kept + count_lanes(votes & ((LaneMask{1} << lane) - 1))] = values[round];
    }
    kept += count_lanes(votes);
  }

  // Its barriers also order the packing before the copy.
  const int start = reserve(count, kept);
  for (int k = lane; k < kept; k += WARP_SIZE) {
    out[start + k] = stage[k];
  }
}

void compact(const int* in, int* out, int* count, int n, int limit) {
  GPU_CHECK(gpuMemsetAsync(count, 0, sizeof(int)));
  keep_small<<<(n + TILE - 1) / TILE, BLOCK_SIZE>>>(in, out, count, n, limit);
}
