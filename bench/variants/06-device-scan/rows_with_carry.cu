// Reduce then scan. A block scans its rows one after another, and carries their total along.
// also: BLOCK_SIZE=128 ROWS=8
// also: BLOCK_SIZE=256 ROWS=256
#include "lab.hpp"

constexpr int BLOCK_SIZE = 512;
constexpr int ROWS = 16;
constexpr int TILE = ROWS * BLOCK_SIZE;

template <typename Op>
__device__ int warp_scan(int value) {
  for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
    const int earlier = __shfl_up_sync(FULL_MASK, value, distance);
    if (threadIdx.x % WARP_SIZE >= distance) value = Op::combine(earlier, value);
  }
  return value;
}

template <typename Op, bool kWrite>
__global__ void scan_tiles(const int* in, int* out, int* totals, int n) {
  __shared__ int sums[BLOCK_SIZE / WARP_SIZE];
  const int warp = threadIdx.x / WARP_SIZE;
  int carry = kWrite && blockIdx.x > 0 ? totals[blockIdx.x - 1] : Op::identity;
  for (int row = 0; row < ROWS; ++row) {
    const int i = blockIdx.x * TILE + row * BLOCK_SIZE + threadIdx.x;
    const int value = warp_scan<Op>(i < n ? in[i] : Op::identity);
    if (threadIdx.x % WARP_SIZE == WARP_SIZE - 1) sums[warp] = value;
    __syncthreads();
    int before = carry;
    for (int w = 0; w < BLOCK_SIZE / WARP_SIZE; ++w) {
      if (w == warp) before = carry;
      carry = Op::combine(carry, sums[w]);
    }
    if (kWrite && i < n) out[i] = Op::combine(before, value);
    __syncthreads();
  }
  if (!kWrite && threadIdx.x == 0) totals[blockIdx.x] = carry;
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int tiles = (n + TILE - 1) / TILE;
  if (tiles > 1) {
    scan_tiles<Op, false><<<tiles, BLOCK_SIZE>>>(in, nullptr, scratch, n);
    device_scan<Op>(scratch, scratch, scratch + tiles, tiles);
  }
  scan_tiles<Op, true><<<tiles, BLOCK_SIZE>>>(in, out, scratch, n);
}
