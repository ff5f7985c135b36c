// Scan then propagate, with two trees over each tile and their bank conflicts.
// also: BLOCK_SIZE=512
// also: BLOCK_SIZE=1024
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int ITEMS = 2;
constexpr int TILE = ITEMS * BLOCK_SIZE;

template <typename Op>
__global__ void scan_tiles(const int* in, int* out, int* totals, int n) {
  __shared__ int tile[TILE];
  const int t = threadIdx.x;
  const int first = blockIdx.x * TILE;
  for (int item = 0; item < ITEMS; ++item) {
    const int k = item * BLOCK_SIZE + t;
    tile[k] = first + k < n ? in[first + k] : Op::identity;
  }
  __syncthreads();
  for (int distance = 1; distance < TILE; distance *= 2) {
    const int k = 2 * distance * (t + 1) - 1;
    if (k < TILE) tile[k] = Op::combine(tile[k - distance], tile[k]);
    __syncthreads();
  }
  for (int distance = TILE / 4; distance > 0; distance /= 2) {
    const int k = 2 * distance * (t + 1) - 1 + distance;
    if (k < TILE) tile[k] = Op::combine(tile[k - distance], tile[k]);
    __syncthreads();
  }
  for (int item = 0; item < ITEMS; ++item) {
    const int k = item * BLOCK_SIZE + t;
    if (first + k < n) out[first + k] = tile[k];
  }
  if (t == 0) totals[blockIdx.x] = tile[TILE - 1];
}

template <typename Op>
__global__ void add_carries(int* out, const int* totals, int n) {
  const int i = TILE + blockIdx.x * BLOCK_SIZE + threadIdx.x;
  if (i < n) out[i] = Op::combine(totals[i / TILE - 1], out[i]);
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  const int tiles = (n + TILE - 1) / TILE;
  scan_tiles<Op><<<tiles, BLOCK_SIZE>>>(in, out, scratch, n);
  if (tiles == 1) return;
  device_scan<Op>(scratch, scratch, scratch + tiles, tiles);
  add_carries<Op><<<(tiles - 1) * ITEMS, BLOCK_SIZE>>>(out, scratch, n);
}
