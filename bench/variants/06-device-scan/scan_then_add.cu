// Scan then propagate. A thread scans neighbouring elements, which may pass through shared memory.
// also: ITEMS=1 BLOCK_SIZE=1024
// also: ITEMS=1 BLOCK_SIZE=512
// also: ITEMS=2
// also: ITEMS=8
// also: ITEMS=6 BLOCK_SIZE=128
// also: ITEMS=7 BLOCK_SIZE=128 ADDS_BY_ROWS=false
// also: ADDS_BY_ROWS=false
// also: ITEMS=8 ADDS_BY_ROWS=false
// also: ITEMS=16 ADDS_BY_ROWS=false
// also: STAGED=true
// also: STAGED=true ITEMS=8
// also: STAGED=true ITEMS=16
// also: STAGED=true ITEMS=9 BLOCK_SIZE=128
// also: STAGED=true ITEMS=32 BLOCK_SIZE=128
// also: ALLOCATES=true
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int ITEMS = 4;
constexpr bool STAGED = false;
constexpr bool ADDS_BY_ROWS = true;
constexpr bool ALLOCATES = false;
constexpr int TILE = ITEMS * BLOCK_SIZE;

template <typename Op>
__device__ int warp_scan(int value) {
  for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
    const int earlier = __shfl_up_sync(FULL_MASK, value, distance);
    if (threadIdx.x % WARP_SIZE >= distance) value = Op::combine(earlier, value);
  }
  return value;
}

// Returns the values of the threads before this one, combined.
template <typename Op>
__device__ int block_scan(int value) {
  __shared__ int totals[WARP_SIZE];
  const int lane = threadIdx.x % WARP_SIZE;
  const int warp = threadIdx.x / WARP_SIZE;
  value = warp_scan<Op>(value);
  if (lane == WARP_SIZE - 1) totals[warp] = value;
  __syncthreads();
  if (warp == 0)
    totals[lane] = warp_scan<Op>(lane < BLOCK_SIZE / WARP_SIZE ? totals[lane] : Op::identity);
  __syncthreads();
  const int earlier_lanes = __shfl_up_sync(FULL_MASK, value, 1);
  const int earlier_warps = warp > 0 ? totals[warp - 1] : Op::identity;
  return lane > 0 ? Op::combine(earlier_warps, earlier_lanes) : earlier_warps;
}

template <typename Op>
__global__ void scan_tiles(const int* in, int* out, int* totals, int n) {
  __shared__ int tile[STAGED ? TILE : 1];
  const int first = blockIdx.x * TILE;
  const int own = threadIdx.x * ITEMS;
  if (STAGED) {
    for (int k = threadIdx.x; k < TILE; k += BLOCK_SIZE)
      tile[k] = first + k < n ? in[first + k] : Op::identity;
    __syncthreads();
  }
  int values[ITEMS];
  int total = Op::identity;
  for (int k = 0; k < ITEMS; ++k) {
    const int i = first + own + k;
    total = Op::combine(total, STAGED ? tile[own + k] : i < n ? in[i] : Op::identity);
    values[k] = total;
  }
  const int before = block_scan<Op>(total);
  for (int k = 0; k < ITEMS; ++k) {
    if (STAGED) {
      tile[own + k] = Op::combine(before, values[k]);
    } else if (first + own + k < n) {
      out[first + own + k] = Op::combine(before, values[k]);
    }
  }
  if (threadIdx.x == BLOCK_SIZE - 1) totals[blockIdx.x] = Op::combine(before, total);
  if (STAGED) {
    __syncthreads();
    for (int k = threadIdx.x; k < TILE && first + k < n; k += BLOCK_SIZE) out[first + k] = tile[k];
  }
}

template <typename Op>
__global__ void add_carries(int* out, const int* totals, int n) {
  const int carry = totals[blockIdx.x];
  for (int k = 0; k < ITEMS; ++k) {
    const int i = (blockIdx.x + 1) * TILE +
                  (ADDS_BY_ROWS ? k * BLOCK_SIZE + threadIdx.x : threadIdx.x * ITEMS + k);
    if (i < n) out[i] = Op::combine(carry, out[i]);
  }
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int tiles = (n + TILE - 1) / TILE;
  int* totals = scratch;
  if (ALLOCATES) GPU_CHECK(gpuMalloc(&totals, tiles * sizeof(int)));
  scan_tiles<Op><<<tiles, BLOCK_SIZE>>>(in, out, totals, n);
  if (tiles > 1) {
    device_scan<Op>(totals, totals, scratch + tiles, tiles);
    add_carries<Op><<<tiles - 1, BLOCK_SIZE>>>(out, totals, n);
  }
  if (ALLOCATES) GPU_CHECK(gpuFree(totals));
}
