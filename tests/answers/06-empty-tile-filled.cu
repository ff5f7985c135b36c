// expect: wrong
// A later tile whose elements cancel (as Add, n = 4096, +1 and -1 in turn): a total equal to the
// identity is taken for an empty tile, which is filled with its offset.
#include "lab.hpp"

constexpr int THREADS = 256, RUN = 4, TILE = THREADS * RUN;

// Returns the exclusive scan over a block of whole warps, and sets `total` in every thread.
template <typename Op>
__device__ int block_scan(int value, int& total) {
  __shared__ int warp_totals[32];
  const int lane = threadIdx.x % WARP_SIZE, warp = threadIdx.x / WARP_SIZE;
  for (int d = 1; d < WARP_SIZE; d *= 2) {
    const int earlier = __shfl_up_sync(FULL_MASK, value, d);
    if (lane >= d) value = Op::combine(earlier, value);
  }
  if (lane == WARP_SIZE - 1) warp_totals[warp] = value;
  int before = __shfl_up_sync(FULL_MASK, value, 1);
  if (lane == 0) before = Op::identity;
  __syncthreads();
  total = Op::identity;
  for (int w = 0; w < blockDim.x / WARP_SIZE; ++w) {
    if (w == warp) before = Op::combine(total, before);
    total = Op::combine(total, warp_totals[w]);
  }
  __syncthreads();
  return before;
}

// Scans each tile by itself, and notes its total.
template <typename Op>
__global__ void scan_tiles(const int* in, int* out, int* totals, int n) {
  const int first = blockIdx.x * TILE + threadIdx.x * RUN;
  int values[RUN], mine = Op::identity, total;
  for (int k = 0; k < RUN; ++k) {
    if (first + k < n) mine = Op::combine(mine, in[first + k]);
    values[k] = mine;
  }
  const int before = block_scan<Op>(mine, total);
  for (int k = 0; k < RUN; ++k)
    if (first + k < n) out[first + k] = Op::combine(before, values[k]);
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

// One block turns the totals into their exclusive scan.
template <typename Op>
__global__ void scan_totals(int* totals, int count) {
  int carry = Op::identity;
  for (int first = 0; first < count; first += blockDim.x) {
    const int i = first + threadIdx.x;
    int total;
    const int before = block_scan<Op>(i < count ? totals[i] : Op::identity, total);
    if (i < count) totals[i] = Op::combine(carry, before);
    carry = Op::combine(carry, total);
  }
}

template <typename Op>
__global__ void add_offsets(int* out, const int* offsets, int n) {
  const int tile = blockIdx.x + 1, offset = offsets[tile];
  const bool is_empty =
      blockIdx.x + 1 < gridDim.x && offsets[tile + 1] == offset;  // saves the loads
  for (int i = tile * TILE + threadIdx.x; i < min((tile + 1) * TILE, n); i += THREADS)
    out[i] = is_empty ? offset : Op::combine(offset, out[i]);
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int tiles = (n + TILE - 1) / TILE;
  scan_tiles<Op><<<tiles, THREADS>>>(in, out, scratch, n);
  if (tiles == 1) return;
  scan_totals<Op><<<1, 1024>>>(scratch, tiles);
  add_offsets<Op><<<tiles - 1, THREADS>>>(out, scratch, n);
}
