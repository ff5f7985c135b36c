// Reduce then scan, in which each thread loads and stores neighbouring elements one by one.
// also: ITEMS=1
// also: ITEMS=2
// also: ITEMS=8
// also: ITEMS=16
// also: ITEMS=3 BLOCK_SIZE=512
// also: ITEMS=6 BLOCK_SIZE=128
// also: ITEMS=5
// also: ITEMS=12 BLOCK_SIZE=128
// also: ITEMS=4 BLOCK_SIZE=1024
// also: ITEMS=32 BLOCK_SIZE=64
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int WARPS = BLOCK_SIZE / WARP_SIZE;
constexpr int ITEMS = 4;
constexpr int TILE = ITEMS * BLOCK_SIZE;

// Returns the inclusive scan of `value` over the warp. Every lane must call it.
template <typename Op>
__device__ int warp_scan(int value) {
  const int lane = threadIdx.x % WARP_SIZE;
  for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
    const int earlier = __shfl_up_sync(FULL_MASK, value, distance);
    if (lane >= distance) {
      value = Op::combine(earlier, value);
    }
  }
  return value;
}

struct BlockScan {
  int before;  // the values of the threads before this one, combined
  int total;   // the values of all the threads, combined
};

// Scans `value` over the block. Every thread must call it, and may call it again at once.
template <typename Op>
__device__ BlockScan block_scan(int value) {
  __shared__ int warp_totals[WARPS];
  const int lane = threadIdx.x % WARP_SIZE;
  const int warp = threadIdx.x / WARP_SIZE;

  const int inclusive = warp_scan<Op>(value);
  const int earlier_lanes = __shfl_up_sync(FULL_MASK, inclusive, 1);
  if (lane == WARP_SIZE - 1) {
    warp_totals[warp] = inclusive;
  }
  __syncthreads();

  int earlier_warps = Op::identity;
  int total = Op::identity;
  for (int w = 0; w < WARPS; ++w) {
    if (w == warp) {
      earlier_warps = total;
    }
    total = Op::combine(total, warp_totals[w]);
  }
  // The next call must not overwrite warp_totals while a slower warp still reads them.
  __syncthreads();

  return {lane > 0 ? Op::combine(earlier_warps, earlier_lanes) : earlier_warps, total};
}

template <typename Op, bool kWrite>
__global__ void scan_tiles(const int* in, int* out, int* totals, int n) {
  const int first = blockIdx.x * TILE + threadIdx.x * ITEMS;
  int values[ITEMS];
  int total = Op::identity;
#pragma unroll
  for (int k = 0; k < ITEMS; ++k) {
    total = Op::combine(total, first + k < n ? in[first + k] : Op::identity);
    values[k] = total;
  }
  const BlockScan scan = block_scan<Op>(total);
  if (!kWrite) {
    if (threadIdx.x == 0) totals[blockIdx.x] = scan.total;
    return;
  }
  const int carry =
      Op::combine(blockIdx.x > 0 ? totals[blockIdx.x - 1] : Op::identity, scan.before);
#pragma unroll
  for (int k = 0; k < ITEMS; ++k) {
    if (first + k < n) out[first + k] = Op::combine(carry, values[k]);
  }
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
