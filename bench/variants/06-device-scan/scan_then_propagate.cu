// Blocks scan their runs through shared memory, and a last launch adds the carries.
#include "lab.hpp"

constexpr int THREADS = 256;
constexpr int ITEMS = 7;  // odd, so that the threads' stretches start in different banks
constexpr int TILE = THREADS * ITEMS;

// Scans a run of `run` elements in each block, and leaves its total in `totals` if that is given.
template <typename Op>
__global__ void scan_runs(const int* in, int* out, int* totals, int n, int run) {
  __shared__ int tile[TILE];
  __shared__ int sums[2][THREADS];
  const int t = threadIdx.x;
  const int end = min(n, (int)(blockIdx.x + 1) * run);
  int carry = Op::identity;
  for (int base = blockIdx.x * run; base < end; base += TILE) {
    for (int k = 0; k < ITEMS; ++k) {
      const int j = k * THREADS + t;
      tile[j] = base + j < end ? in[base + j] : Op::identity;
    }
    __syncthreads();
    int sum = Op::identity;
    for (int k = 0; k < ITEMS; ++k) sum = Op::combine(sum, tile[t * ITEMS + k]);
    int side = 0;
    sums[0][t] = sum;
    __syncthreads();
    for (int d = 1; d < THREADS; d *= 2) {
      if (t >= d) sum = Op::combine(sums[side][t - d], sum);
      side ^= 1;
      sums[side][t] = sum;
      __syncthreads();
    }
    int running = t > 0 ? Op::combine(carry, sums[side][t - 1]) : carry;
    for (int k = 0; k < ITEMS; ++k) {
      running = Op::combine(running, tile[t * ITEMS + k]);
      tile[t * ITEMS + k] = running;
    }
    carry = Op::combine(carry, sums[side][THREADS - 1]);
    __syncthreads();
    for (int k = 0; k < ITEMS; ++k) {
      const int j = k * THREADS + t;
      if (base + j < end) out[base + j] = tile[j];
    }
  }
  if (totals != nullptr && t == 0) totals[blockIdx.x] = carry;
}

template <typename Op>
__global__ void add_carries(int* out, const int* totals, int n, int run) {
  const int begin = (blockIdx.x + 1) * run;
  const int end = min(n, begin + run);
  const int carry = totals[blockIdx.x];
  for (int i = begin + threadIdx.x; i < end; i += THREADS) out[i] = Op::combine(carry, out[i]);
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int run = 8 * TILE;
  const int runs = (n + run - 1) / run;
  scan_runs<Op><<<runs, THREADS>>>(in, out, scratch, n, run);
  if (runs > 1) {
    scan_runs<Op><<<1, THREADS>>>(scratch, scratch, nullptr, runs, runs);
    add_carries<Op><<<runs - 1, THREADS>>>(out, scratch, n, run);
  }
}
