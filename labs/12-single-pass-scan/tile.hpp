// A block's scan of one tile, held in registers. It is given, so that lab 12 is only about what
// passes between blocks.
#pragma once

#include <warplab/gpu.hpp>

// Returns the inclusive scan of `value` over the warp. Every lane must call it.
template <typename Op>
__device__ int scan_lanes(int value) {
  for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
    const int earlier = __shfl_up_sync(FULL_MASK, value, distance);
    if (threadIdx.x % WARP_SIZE >= distance) value = Op::combine(earlier, value);
  }
  return value;
}

// Every thread of a block of THREADS makes one, and calls `scan` and then `store`, once each. A
// block that goes on to another tile needs a barrier first, since tiles share their shared memory.
template <typename Op, int THREADS = 512, int ROWS = 8>
class Tile {
 public:
  static constexpr int BLOCK_SIZE = THREADS;
  static constexpr int SIZE = 4 * ROWS * THREADS;

  // Loads tile number `tile` of `in`, and scans it. Returns its total, to every thread.
  __device__ int scan(const int* in, int tile, int n) {
    __shared__ int warp_totals[THREADS / WARP_SIZE];
    const int lane = threadIdx.x % WARP_SIZE;
    const int warp = threadIdx.x / WARP_SIZE;
    first_ = tile * SIZE + 4 * (warp * ROWS * WARP_SIZE + lane);
    is_whole_ = n - tile * SIZE >= SIZE;
    load(in, n);
    prefetch(in, tile, n);

    const int warp_total = scan_rows();
    if (lane == 0) warp_totals[warp] = warp_total;
    __syncthreads();

    int total = Op::identity;
    for (int w = 0; w < THREADS / WARP_SIZE; ++w) {
      if (w == warp) earlier_warps_ = total;
      total = Op::combine(total, warp_totals[w]);
    }
    return total;
  }

  // Stores the scanned tile, with `before` combined in front of each element.
  __device__ void store(int* out, int before, int n) const {
    before = Op::combine(before, earlier_warps_);
#pragma unroll
    for (int row = 0; row < ROWS; ++row) {
      const int i = first_ + 4 * row * WARP_SIZE;
      const int4 values = prepend(before, rows_[row]);
      if (is_whole_) {
        *reinterpret_cast<int4*>(out + i) = values;
        continue;
      }
      if (i < n) out[i] = values.x;
      if (i + 1 < n) out[i + 1] = values.y;
      if (i + 2 < n) out[i + 2] = values.z;
      if (i + 3 < n) out[i + 3] = values.w;
    }
  }

 private:
  static __device__ int4 prepend(int before, int4 values) {
    return make_int4(Op::combine(before, values.x), Op::combine(before, values.y),
                     Op::combine(before, values.z), Op::combine(before, values.w));
  }

  // A warp has a run of the tile, as rows of four elements a lane.
  __device__ void load(const int* in, int n) {
    if (is_whole_) {
#pragma unroll
      for (int row = 0; row < ROWS; ++row) {
        rows_[row] = *reinterpret_cast<const int4*>(in + first_ + 4 * row * WARP_SIZE);
      }
      return;
    }
#pragma unroll
    for (int row = 0; row < ROWS; ++row) {
      const int i = first_ + 4 * row * WARP_SIZE;
      rows_[row] =
          make_int4(i < n ? in[i] : Op::identity, i + 1 < n ? in[i + 1] : Op::identity,
                    i + 2 < n ? in[i + 2] : Op::identity, i + 3 < n ? in[i + 3] : Op::identity);
    }
  }

  // A block moves no data while it looks back, so it first asks the L2 cache for a later tile.
  static __device__ void prefetch([[maybe_unused]] const int* in, [[maybe_unused]] int tile,
                                  [[maybe_unused]] int n) {
#ifndef WARPLAB_HIP
    constexpr int kAhead = 1 << 20;
    constexpr int kLine = 32;
    const int i = tile * SIZE + kAhead + threadIdx.x * kLine;
    if (threadIdx.x < SIZE / kLine && i < n) asm volatile("prefetch.L2 [%0];" ::"l"(in + i));
#endif
  }

  // Scans the warp's run in place, and returns its total.
  __device__ int scan_rows() {
    int total = Op::identity;
#pragma unroll
    for (int row = 0; row < ROWS; ++row) {
      int4 values = rows_[row];
      values.y = Op::combine(values.x, values.y);
      values.z = Op::combine(values.y, values.z);
      values.w = Op::combine(values.z, values.w);
      const int scanned = Op::combine(total, scan_lanes<Op>(values.w));
      const int previous = __shfl_up_sync(FULL_MASK, scanned, 1);
      rows_[row] = prepend(threadIdx.x % WARP_SIZE == 0 ? total : previous, values);
      total = __shfl_sync(FULL_MASK, scanned, WARP_SIZE - 1);
    }
    return total;
  }

  int4 rows_[ROWS];
  int first_ = 0;  // the index of this thread's first element
  int earlier_warps_ = 0;
  bool is_whole_ = false;
};
