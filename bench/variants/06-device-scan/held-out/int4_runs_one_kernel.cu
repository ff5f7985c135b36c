// Reduce, then scan, with an int4 a thread; one templated kernel does all three phases.
#include "lab.hpp"

constexpr int THREADS = 256;
constexpr int WARPS = THREADS / WARP_SIZE;
constexpr int TILE = 4 * THREADS;

template <typename Op>
__device__ int4 load_four(const int* p, int i, int n) {
  if (i + 3 < n) return *reinterpret_cast<const int4*>(p + i);
  int4 v = make_int4(Op::identity, Op::identity, Op::identity, Op::identity);
  if (i < n) v.x = p[i];
  if (i + 1 < n) v.y = p[i + 1];
  if (i + 2 < n) v.z = p[i + 2];
  return v;
}

__device__ void store_four(int* p, int i, int n, int4 v) {
  if (i + 3 < n) {
    *reinterpret_cast<int4*>(p + i) = v;
    return;
  }
  if (i < n) p[i] = v.x;
  if (i + 1 < n) p[i + 1] = v.y;
  if (i + 2 < n) p[i + 2] = v.z;
}

// Returns what comes before this thread, the carry included, and moves the carry on.
template <typename Op>
__device__ int exclusive_block_scan(int value, int& carry) {
  __shared__ int totals[WARPS];
  const int lane = threadIdx.x % WARP_SIZE;
  const int warp = threadIdx.x / WARP_SIZE;
  for (int d = 1; d < WARP_SIZE; d *= 2) {
    const int earlier = __shfl_up_sync(FULL_MASK, value, d);
    if (lane >= d) value = Op::combine(earlier, value);
  }
  if (lane == WARP_SIZE - 1) totals[warp] = value;
  int before = __shfl_up_sync(FULL_MASK, value, 1);
  if (lane == 0) before = Op::identity;
  __syncthreads();
  for (int w = 0; w < WARPS; ++w) {
    if (w == warp) before = Op::combine(carry, before);
    carry = Op::combine(carry, totals[w]);
  }
  __syncthreads();
  return before;
}

template <typename Op, bool WRITE>
__global__ void walk_run(const int* in, int* out, int* run_totals, int n, int run) {
  const int begin = blockIdx.x * run;
  const int end = min(n, begin + run);
  int carry = Op::identity;
  if (WRITE && blockIdx.x > 0) carry = run_totals[blockIdx.x - 1];

  for (int start = begin; start < end; start += TILE) {
    const int i = start + 4 * threadIdx.x;
    int4 v = load_four<Op>(in, i, end);
    v.y = Op::combine(v.x, v.y);
    v.z = Op::combine(v.y, v.z);
    v.w = Op::combine(v.z, v.w);
    const int before = exclusive_block_scan<Op>(v.w, carry);
    if (WRITE) {
      store_four(out, i, end,
                 make_int4(Op::combine(before, v.x), Op::combine(before, v.y),
                           Op::combine(before, v.z), Op::combine(before, v.w)));
    }
  }
  if (!WRITE && threadIdx.x == 0) run_totals[blockIdx.x] = carry;
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int tiles = (n + TILE - 1) / TILE;
  const int run = TILE * ((tiles + 1023) / 1024);
  const int runs = (n + run - 1) / run;
  walk_run<Op, false><<<runs, THREADS>>>(in, nullptr, scratch, n, run);
  walk_run<Op, true><<<1, THREADS>>>(scratch, scratch, nullptr, runs, runs);
  walk_run<Op, true><<<runs, THREADS>>>(in, out, scratch, n, run);
}
