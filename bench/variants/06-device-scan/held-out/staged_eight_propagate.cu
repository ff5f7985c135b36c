// Scan, then propagate: tiles of 2048 go through padded shared memory, eight elements a thread.
#include "lab.hpp"

constexpr int NT = 256;
constexpr int VT = 8;
constexpr int TILE = NT * VT;

__device__ __forceinline__ int pad(int i) { return i + i / 32; }

// Scans the tile that starts at `base`, after `carry`, and returns the next carry.
template <typename Op>
__device__ int scan_tile(const int* in, int* out, int base, int n, int carry) {
  __shared__ int stage[TILE + TILE / 32];
  __shared__ int warp_total[NT / WARP_SIZE];
  const int t = threadIdx.x, lane = t % WARP_SIZE, warp = t / WARP_SIZE;

  for (int k = 0; k < VT; ++k) {
    const int j = k * NT + t;
    stage[pad(j)] = base + j < n ? in[base + j] : Op::identity;
  }
  __syncthreads();

  int v[VT];
  int mine = Op::identity;
  for (int k = 0; k < VT; ++k) {
    mine = Op::combine(mine, stage[pad(t * VT + k)]);
    v[k] = mine;
  }
  for (int d = 1; d < WARP_SIZE; d <<= 1) {
    const int up = __shfl_up_sync(FULL_MASK, mine, d);
    if (lane >= d) mine = Op::combine(up, mine);
  }
  if (lane == WARP_SIZE - 1) warp_total[warp] = mine;
  int prefix = __shfl_up_sync(FULL_MASK, mine, 1);
  if (lane == 0) prefix = Op::identity;
  __syncthreads();

  for (int w = 0; w < warp; ++w) carry = Op::combine(carry, warp_total[w]);
  prefix = Op::combine(carry, prefix);
  for (int k = 0; k < VT; ++k) stage[pad(t * VT + k)] = Op::combine(prefix, v[k]);
  __syncthreads();

  for (int k = 0; k < VT; ++k) {
    const int j = k * NT + t;
    if (base + j < n) out[base + j] = stage[pad(j)];
  }
  carry = stage[pad(TILE - 1)];
  __syncthreads();
  return carry;
}

template <typename Op>
__global__ void local_scans(const int* in, int* out, int* sums, int n) {
  const int total = scan_tile<Op>(in, out, blockIdx.x * TILE, n, Op::identity);
  if (threadIdx.x == 0) sums[blockIdx.x] = total;
}

template <typename Op>
__global__ void scan_sums(int* sums, int count) {
  int carry = Op::identity;
  for (int base = 0; base < count; base += TILE) {
    carry = scan_tile<Op>(sums, sums, base, count, carry);
  }
}

template <typename Op>
__global__ void propagate(int* out, const int* sums, int n) {
  const int carry = sums[blockIdx.x];
  const int base = (blockIdx.x + 1) * TILE;
  for (int k = 0; k < VT; ++k) {
    const int i = base + k * NT + threadIdx.x;
    if (i < n) out[i] = Op::combine(carry, out[i]);
  }
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int tiles = (n + TILE - 1) / TILE;
  local_scans<Op><<<tiles, NT>>>(in, out, scratch, n);
  if (tiles == 1) return;
  scan_sums<Op><<<1, NT>>>(scratch, tiles);
  propagate<Op><<<tiles - 1, NT>>>(out, scratch, n);
}
