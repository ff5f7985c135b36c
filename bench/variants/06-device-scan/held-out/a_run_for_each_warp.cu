// Every warp has a run of its own, two elements a lane, so no shared memory or barrier is needed.
#include "lab.hpp"

constexpr int BLOCK = 128;
constexpr int STEP = 2 * WARP_SIZE;
constexpr int MAX_RUNS = 4096;

template <typename Op, bool STORE>
__device__ int warp_walk(const int* src, int* dst, int lo, int hi, int carry) {
  const int lane = threadIdx.x % WARP_SIZE;
  for (int at = lo; at < hi; at += STEP) {
    const int i = at + 2 * lane;
    const int x = i < hi ? src[i] : Op::identity;
    const int y = i + 1 < hi ? src[i + 1] : Op::identity;
    int s = Op::combine(x, y);
#pragma unroll
    for (int d = 1; d < WARP_SIZE; d += d) {
      const int u = __shfl_up_sync(FULL_MASK, s, d);
      s = lane >= d ? Op::combine(u, s) : s;
    }
    s = Op::combine(carry, s);
    if (STORE) {
      const int prev = __shfl_up_sync(FULL_MASK, s, 1);
      if (i < hi) dst[i] = Op::combine(lane == 0 ? carry : prev, x);
      if (i + 1 < hi) dst[i + 1] = s;
    }
    carry = __shfl_sync(FULL_MASK, s, WARP_SIZE - 1);
  }
  return carry;
}

template <typename Op>
__global__ void phase1(const int* in, int* totals, int n, int len) {
  const int r = (blockIdx.x * BLOCK + threadIdx.x) / WARP_SIZE;
  if (r * len >= n) return;
  const int total = warp_walk<Op, false>(in, nullptr, r * len, min(n, r * len + len), Op::identity);
  if (threadIdx.x % WARP_SIZE == 0) totals[r] = total;
}

template <typename Op>
__global__ void phase2(int* totals, int runs) {
  warp_walk<Op, true>(totals, totals, 0, runs, Op::identity);
}

template <typename Op>
__global__ void phase3(const int* in, int* out, const int* totals, int n, int len) {
  const int r = (blockIdx.x * BLOCK + threadIdx.x) / WARP_SIZE;
  if (r * len >= n) return;
  const int carry = r > 0 ? totals[r - 1] : Op::identity;
  warp_walk<Op, true>(in, out, r * len, min(n, r * len + len), carry);
}

static int ceil_div(int a, int b) { return (a + b - 1) / b; }

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int len = ceil_div(ceil_div(n, STEP), MAX_RUNS) * STEP;
  const int runs = ceil_div(n, len);
  const int blocks = ceil_div(runs, BLOCK / WARP_SIZE);
  phase1<Op><<<blocks, BLOCK>>>(in, scratch, n, len);
  phase2<Op><<<1, WARP_SIZE>>>(scratch, runs);
  phase3<Op><<<blocks, BLOCK>>>(in, out, scratch, n, len);
}
