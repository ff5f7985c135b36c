// No shared memory and no barrier: each warp sums a tile of its own, level after level. The tiles
// are large enough that the full size needs only three levels.
#include "lab.hpp"

constexpr int THREADS = 256;
constexpr int TILE = 2048;

__global__ void sum_tiles(const float* in, float* out, int n) {
  const int lane = threadIdx.x % WARP_SIZE;
  const int tile = (blockIdx.x * THREADS + threadIdx.x) / WARP_SIZE;
  const int first = tile * TILE;
  if (first >= n) {
    return;  // the whole warp leaves together, so no shuffle misses a lane
  }

  const int end = min(first + TILE, n);
  float sum = 0;
#pragma unroll 8
  for (int i = first + lane; i < end; i += WARP_SIZE) {
    sum += in[i];
  }
  for (int bit = WARP_SIZE / 2; bit > 0; bit /= 2) {
    sum += __shfl_xor_sync(FULL_MASK, sum, bit);
  }
  if (lane == 0) {
    out[tile] = sum;
  }
}

void global_sum(const float* in, float* result, float* scratch, int n) {
  do {
    const int tiles = (n + TILE - 1) / TILE;
    const int blocks = (tiles * WARP_SIZE + THREADS - 1) / THREADS;
    sum_tiles<<<blocks, THREADS>>>(in, tiles == 1 ? result : scratch, n);
    in = scratch;
    scratch += tiles;
    n = tiles;
  } while (n > 1);
}
