// Reduce, then scan, with no shared memory and no barrier: each warp owns a run, and the runs'
// totals are scanned by recursion.
#include "lab.hpp"

constexpr int THREADS = 128;
constexpr int RUN = 2048;
constexpr int ROWS = 8;  // rows of WARP_SIZE elements that a warp loads before it scans any

// Scans each run from the carry before it. With kWrite false, only finds each run's total.
template <typename Op, bool kWrite>
__global__ void walk_runs(const int* in, int* out, int* totals, int n) {
  const int lane = threadIdx.x % WARP_SIZE;
  const int run = (blockIdx.x * THREADS + threadIdx.x) / WARP_SIZE;
  const int first = run * RUN;
  if (first >= n) {
    return;  // the whole warp leaves together, so no shuffle misses a lane
  }

  int carry = kWrite && run > 0 ? totals[run - 1] : Op::identity;
  for (int start = first; start < first + RUN && start < n; start += ROWS * WARP_SIZE) {
    int values[ROWS];
#pragma unroll
    for (int row = 0; row < ROWS; ++row) {
      const int i = start + row * WARP_SIZE + lane;
      values[row] = i < n ? in[i] : Op::identity;
    }
#pragma unroll
    for (int row = 0; row < ROWS; ++row) {
      int value = values[row];
      for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
        const int earlier = __shfl_up_sync(FULL_MASK, value, distance);
        value = lane >= distance ? Op::combine(earlier, value) : value;
      }
      const int i = start + row * WARP_SIZE + lane;
      if (kWrite && i < n) {
        out[i] = Op::combine(carry, value);
      }
      carry = Op::combine(carry, __shfl_sync(FULL_MASK, value, WARP_SIZE - 1));
    }
  }
  if (!kWrite && lane == 0) {
    totals[run] = carry;
  }
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int runs = (n + RUN - 1) / RUN;
  const int blocks = (runs * WARP_SIZE + THREADS - 1) / THREADS;
  if (runs > 1) {
    walk_runs<Op, false><<<blocks, THREADS>>>(in, nullptr, scratch, n);
    device_scan<Op>(scratch, scratch, scratch + runs, runs);
  }
  walk_runs<Op, true><<<blocks, THREADS>>>(in, out, scratch, n);
}
