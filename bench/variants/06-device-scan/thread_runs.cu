// Each thread scans a run of its own, so no access is coalesced.
// also: RUN=20
// also: RUN=64
// also: RUN=128
// also: RUN=512
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int RUN = 32;

template <typename Op>
__global__ void total_runs(const int* in, int* totals, int n) {
  const int run = blockIdx.x * BLOCK_SIZE + threadIdx.x;
  int total = Op::identity;
  for (int i = run * RUN; i < min(run * RUN + RUN, n); ++i) total = Op::combine(total, in[i]);
  if (run * RUN < n) totals[run] = total;
}

template <typename Op>
__global__ void scan_runs(const int* in, int* out, const int* totals, int n) {
  const int run = blockIdx.x * BLOCK_SIZE + threadIdx.x;
  if (run * RUN >= n) return;
  int carry = run > 0 ? totals[run - 1] : Op::identity;
  for (int i = run * RUN; i < min(run * RUN + RUN, n); ++i) {
    carry = Op::combine(carry, in[i]);
    out[i] = carry;
  }
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int runs = (n + RUN - 1) / RUN;
  const int blocks = (runs + BLOCK_SIZE - 1) / BLOCK_SIZE;
  if (runs > 1) {
    total_runs<Op><<<blocks, BLOCK_SIZE>>>(in, scratch, n);
    device_scan<Op>(scratch, scratch, scratch + runs, runs);
  }
  scan_runs<Op><<<blocks, BLOCK_SIZE>>>(in, out, scratch, n);
}
