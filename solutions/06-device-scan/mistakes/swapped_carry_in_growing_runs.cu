// expect: wrong-result
// A tile's total goes in front of the carry. Runs grow with n, so a run has a second tile only in
// large cases, and the number of blocks wavers just under its cap.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int WARPS = BLOCK_SIZE / WARP_SIZE;
constexpr int MAX_RUNS = 1000;

// Returns the inclusive scan of `value` over the block, and sets `total`. Every thread must call
// it.
template <typename Op>
__device__ int block_scan(int value, int& total) {
  __shared__ int warp_totals[WARPS];
  const int lane = threadIdx.x % WARP_SIZE;
  const int warp = threadIdx.x / WARP_SIZE;
  for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
    const int earlier = __shfl_up_sync(FULL_MASK, value, distance);
    if (lane >= distance) value = Op::combine(earlier, value);
  }
  if (lane == WARP_SIZE - 1) warp_totals[warp] = value;
  __syncthreads();

  int before = Op::identity;
  total = Op::identity;
  for (int w = 0; w < WARPS; ++w) {
    if (w == warp) before = total;
    total = Op::combine(total, warp_totals[w]);
  }
  __syncthreads();
  return Op::combine(before, value);
}

// Scans this block's run from `carry` on, into `out` unless that is null, and returns the last
// value.
template <typename Op>
__device__ int scan_run(const int* in, int* out, int run, int n, int carry) {
  const int first = blockIdx.x * run;
  const int end = min(first + run, n);
  for (int tile = first; tile < end; tile += BLOCK_SIZE) {
    const int i = tile + threadIdx.x;
    int total = Op::identity;
    const int scan = block_scan<Op>(i < end ? in[i] : Op::identity, total);
    if (out != nullptr && i < end) out[i] = Op::combine(carry, scan);
    carry = Op::combine(total, carry);
  }
  return carry;
}

template <typename Op>
__global__ void total_runs(const int* in, int* totals, int run, int n) {
  const int total = scan_run<Op>(in, nullptr, run, n, Op::identity);
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

template <typename Op>
__global__ void scan_runs(const int* in, int* out, const int* totals, int run, int n) {
  scan_run<Op>(in, out, run, n, blockIdx.x > 0 ? totals[blockIdx.x - 1] : Op::identity);
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int tiles = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
  const int run = (tiles + MAX_RUNS - 1) / MAX_RUNS * BLOCK_SIZE;
  const int runs = (n + run - 1) / run;
  total_runs<Op><<<runs, BLOCK_SIZE>>>(in, scratch, run, n);
  scan_runs<Op><<<1, BLOCK_SIZE>>>(scratch, scratch, nullptr, runs, runs);
  scan_runs<Op><<<runs, BLOCK_SIZE>>>(in, out, scratch, run, n);
}
