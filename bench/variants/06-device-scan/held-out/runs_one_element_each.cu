// Reduce, then scan, over about a thousand runs, with one element a thread and shuffle scans.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int WARPS = BLOCK_SIZE / WARP_SIZE;

template <typename Op>
__device__ int warp_scan(int value) {
  const int lane = threadIdx.x % WARP_SIZE;
  for (int d = 1; d < WARP_SIZE; d *= 2) {
    int other = __shfl_up_sync(FULL_MASK, value, d);
    if (lane >= d) value = Op::combine(other, value);
  }
  return value;
}

template <typename Op>
__device__ int block_scan(int value, int& total) {
  __shared__ int totals[WARPS];
  const int warp = threadIdx.x / WARP_SIZE;
  value = warp_scan<Op>(value);
  if (threadIdx.x % WARP_SIZE == WARP_SIZE - 1) totals[warp] = value;
  __syncthreads();
  total = Op::identity;
  for (int w = 0; w < WARPS; w++) {
    if (w == warp) value = Op::combine(total, value);
    total = Op::combine(total, totals[w]);
  }
  __syncthreads();
  return value;
}

template <typename Op>
__device__ int scan_range(const int* in, int* out, int begin, int end, int carry) {
  for (int tile = begin; tile < end; tile += BLOCK_SIZE) {
    int i = tile + threadIdx.x;
    int total;
    int scanned = block_scan<Op>(i < end ? in[i] : Op::identity, total);
    if (out != nullptr && i < end) out[i] = Op::combine(carry, scanned);
    carry = Op::combine(carry, total);
  }
  return carry;
}

template <typename Op>
__global__ void total_runs(const int* in, int* totals, int n, int run) {
  int begin = blockIdx.x * run;
  int total = scan_range<Op>(in, nullptr, begin, min(begin + run, n), Op::identity);
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

template <typename Op>
__global__ void scan_totals(int* totals, int runs) {
  scan_range<Op>(totals, totals, 0, runs, Op::identity);
}

template <typename Op>
__global__ void scan_runs(const int* in, int* out, const int* totals, int n, int run) {
  int begin = blockIdx.x * run;
  int carry = blockIdx.x == 0 ? Op::identity : totals[blockIdx.x - 1];
  scan_range<Op>(in, out, begin, min(begin + run, n), carry);
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  int tiles = (n + BLOCK_SIZE - 1) / BLOCK_SIZE;
  int run = (tiles + 999) / 1000 * BLOCK_SIZE;
  int runs = (n + run - 1) / run;
  total_runs<Op><<<runs, BLOCK_SIZE>>>(in, scratch, n, run);
  scan_totals<Op><<<1, BLOCK_SIZE>>>(scratch, runs);
  scan_runs<Op><<<runs, BLOCK_SIZE>>>(in, out, scratch, n, run);
}
