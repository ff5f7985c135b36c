// Reduce then scan. A thread reads its neighbouring elements twice, and the block scans in two
// arrays. also: BLOCK_SIZE=128 ITEMS=10 also: BLOCK_SIZE=512 ITEMS=2
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int ITEMS = 4;
constexpr int TILE = ITEMS * BLOCK_SIZE;

template <typename Op>
__global__ void scan_tiles(const int* in, int* out, int* totals, int n) {
  __shared__ int sums[2][BLOCK_SIZE];
  const int t = threadIdx.x;
  const int first = blockIdx.x * TILE + t * ITEMS;
  int total = Op::identity;
  for (int k = 0; k < ITEMS; ++k) {
    if (first + k < n) total = Op::combine(total, in[first + k]);
  }
  int side = 0;
  sums[side][t] = total;
  __syncthreads();
  for (int distance = 1; distance < BLOCK_SIZE; distance *= 2) {
    if (t >= distance) total = Op::combine(sums[side][t - distance], total);
    side = 1 - side;
    sums[side][t] = total;
    __syncthreads();
  }
  if (out == nullptr) {
    if (t == BLOCK_SIZE - 1) totals[blockIdx.x] = total;
    return;
  }
  int carry = blockIdx.x > 0 ? totals[blockIdx.x - 1] : Op::identity;
  if (t > 0) carry = Op::combine(carry, sums[side][t - 1]);
  for (int k = 0; k < ITEMS; ++k) {
    if (first + k < n) out[first + k] = carry = Op::combine(carry, in[first + k]);
  }
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int tiles = (n + TILE - 1) / TILE;
  if (tiles > 1) {
    scan_tiles<Op><<<tiles, BLOCK_SIZE>>>(in, nullptr, scratch, n);
    device_scan<Op>(scratch, scratch, scratch + tiles, tiles);
  }
  scan_tiles<Op><<<tiles, BLOCK_SIZE>>>(in, out, scratch, n);
}
