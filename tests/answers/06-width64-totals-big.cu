// expect: wrong
// Phase 2 takes its carry from lane 31: wrong only with 64 lanes, from n = 65 * 65536 + 1.
#include "lab.hpp"
constexpr int THREADS = 256;

// Exclusive scan over the block; `total` gets everything combined.
template <typename Op>
__device__ int blockExclusive(int v, int& total) {
  __shared__ int sums[32];
  const int lane = threadIdx.x % WARP_SIZE, wid = threadIdx.x / WARP_SIZE;
  for (int o = 1; o < WARP_SIZE; o <<= 1) {
    int u = __shfl_up_sync(FULL_MASK, v, o);
    if (lane >= o) v = Op::combine(u, v);
  }
  int prev = __shfl_up_sync(FULL_MASK, v, 1);
  if (lane == 0) prev = Op::identity;
  if (lane == WARP_SIZE - 1) sums[wid] = v;
  __syncthreads();
  int pre = Op::identity;
  total = Op::identity;
  for (int k = 0; k < THREADS / WARP_SIZE; ++k) {
    if (k == wid) pre = total;
    total = Op::combine(total, sums[k]);
  }
  __syncthreads();
  return Op::combine(pre, prev);
}

// Scans [lo, hi) after `carry`, and returns the new carry. lo is a multiple of 4.
template <typename Op, bool WRITE>
__device__ int walk(const int* in, int* out, int lo, int hi, int carry) {
  for (int base = lo; base < hi; base += 4 * THREADS) {
    const int i = base + 4 * threadIdx.x;
    int x[4];
    if (i + 4 <= hi) {
      int4 q = *(const int4*)(in + i);
      x[0] = q.x;
      x[1] = q.y;
      x[2] = q.z;
      x[3] = q.w;
    } else {
      for (int k = 0; k < 4; ++k) x[k] = i + k < hi ? in[i + k] : Op::identity;
    }
    for (int k = 1; k < 4; ++k) x[k] = Op::combine(x[k - 1], x[k]);
    int total;
    const int pre = Op::combine(carry, blockExclusive<Op>(x[3], total));
    if (WRITE) {
      for (int k = 0; k < 4; ++k) x[k] = Op::combine(pre, x[k]);
      if (i + 4 <= hi) {
        *(int4*)(out + i) = make_int4(x[0], x[1], x[2], x[3]);
      } else {
        for (int k = 0; k < 4; ++k)
          if (i + k < hi) out[i + k] = x[k];
      }
    }
    carry = Op::combine(carry, total);
  }
  return carry;
}

template <typename Op>
__global__ void phase1(const int* in, int* totals, int n, int chunk) {
  const int lo = blockIdx.x * chunk, hi = min(lo + chunk, n);
  const int t = walk<Op, false>(in, nullptr, lo, hi, Op::identity);
  if (threadIdx.x == 0) totals[blockIdx.x] = t;
}
template <typename Op>
__global__ void phase3(const int* in, int* out, const int* totals, int n, int chunk) {
  const int lo = blockIdx.x * chunk, hi = min(lo + chunk, n);
  walk<Op, true>(in, out, lo, hi, blockIdx.x ? totals[blockIdx.x - 1] : Op::identity);
}

template <typename Op>
__global__ void phase2(int* totals, int m) {
  int carry = Op::identity;
  const int lane = threadIdx.x;
  for (int base = 0; base < m; base += WARP_SIZE) {
    int v = base + lane < m ? totals[base + lane] : Op::identity;
    for (int o = 1; o < WARP_SIZE; o <<= 1) {
      int u = __shfl_up_sync(FULL_MASK, v, o);
      if (lane >= o) v = Op::combine(u, v);
    }
    v = Op::combine(carry, v);
    if (base + lane < m) totals[base + lane] = v;
    carry = __shfl_sync(FULL_MASK, v, 31);
  }
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int chunk = 65536;
  const int blocks = (n + chunk - 1) / chunk;
  phase1<Op><<<blocks, THREADS>>>(in, scratch, n, chunk);
  phase2<Op><<<1, WARP_SIZE>>>(scratch, blocks);
  phase3<Op><<<blocks, THREADS>>>(in, out, scratch, n, chunk);
}
