// Scan, then propagate, with no shuffles: each block scans one tile in shared memory; the tiles'
// totals are scanned by recursion; a last kernel puts each tile's carry in front of its elements.
#include "lab.hpp"

constexpr int THREADS = 256;
constexpr int ITEMS = 7;  // odd, so that threads reading their own stretches use different banks
constexpr int TILE = THREADS * ITEMS;

template <typename Op>
__global__ void scan_tiles(const int* in, int* out, int* totals, int n) {
  __shared__ int tile[TILE];
  __shared__ int thread_totals[THREADS];
  const int t = threadIdx.x;
  const int first = blockIdx.x * TILE;

  // Neighbouring threads load neighbouring elements; then each takes a stretch of its own.
  for (int k = 0; k < ITEMS; ++k) {
    const int j = k * THREADS + t;
    tile[j] = first + j < n ? in[first + j] : Op::identity;
  }
  __syncthreads();

  int total = Op::identity;
  for (int k = 0; k < ITEMS; ++k) {
    total = Op::combine(total, tile[t * ITEMS + k]);
  }
  thread_totals[t] = total;
  __syncthreads();

  // Sklansky's scan of the threads' totals: no slot is both read and written in one step.
  for (int half = 1; half < THREADS; half *= 2) {
    if (t & half) {
      total = Op::combine(thread_totals[(t & ~(half - 1)) - 1], total);
      thread_totals[t] = total;
    }
    __syncthreads();
  }
  if (t == THREADS - 1) {
    totals[blockIdx.x] = total;
  }

  int running = t > 0 ? thread_totals[t - 1] : Op::identity;
  for (int k = 0; k < ITEMS; ++k) {
    running = Op::combine(running, tile[t * ITEMS + k]);
    tile[t * ITEMS + k] = running;
  }
  __syncthreads();

  for (int k = 0; k < ITEMS; ++k) {
    const int j = k * THREADS + t;
    if (first + j < n) {
      out[first + j] = tile[j];
    }
  }
}

// Block b serves tile b + 1, since the first tile has nothing before it.
template <typename Op>
__global__ void add_carries(int* out, const int* scanned_totals, int n) {
  const int first = (blockIdx.x + 1) * TILE + threadIdx.x;
  const int carry = scanned_totals[blockIdx.x];

  // All the loads come before the first store, so that they are under way together.
  int values[ITEMS];
  for (int k = 0; k < ITEMS; ++k) {
    const int i = first + k * THREADS;
    values[k] = i < n ? out[i] : Op::identity;
  }
  for (int k = 0; k < ITEMS; ++k) {
    const int i = first + k * THREADS;
    if (i < n) {
      out[i] = Op::combine(carry, values[k]);
    }
  }
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int tiles = (n + TILE - 1) / TILE;
  scan_tiles<Op><<<tiles, THREADS>>>(in, out, scratch, n);
  if (tiles > 1) {
    device_scan<Op>(scratch, scratch, scratch + tiles, tiles);
    add_carries<Op><<<tiles - 1, THREADS>>>(out, scratch, n);
  }
}
