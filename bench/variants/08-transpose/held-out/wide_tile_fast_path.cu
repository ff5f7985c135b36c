// Tiles of 64 by 64 for blocks of 64 by 8, loaded through registers; whole tiles skip the guards.
#include "lab.hpp"

constexpr int kTile = 64;
constexpr int kRows = 8;
constexpr int kEach = kTile / kRows;

template <bool kGuard>
__device__ __forceinline__ void move_tile(const float* __restrict__ in, float* __restrict__ out,
                                          int rows, int columns, float (*tile)[kTile + 1]) {
  const int x = threadIdx.x, y = threadIdx.y;
  const int r0 = blockIdx.y * kTile, c0 = blockIdx.x * kTile;
  float held[kEach];
#pragma unroll
  for (int k = 0; k < kEach; ++k) {
    const int r = r0 + y + k * kRows;
    held[k] = !kGuard || (r < rows && c0 + x < columns) ? in[r * columns + c0 + x] : 0.f;
  }
#pragma unroll
  for (int k = 0; k < kEach; ++k) tile[x][y + k * kRows] = held[k];
  __syncthreads();
#pragma unroll
  for (int k = 0; k < kEach; ++k) {
    const int c = c0 + y + k * kRows;
    if (!kGuard || (c < columns && r0 + x < rows)) out[c * rows + r0 + x] = tile[y + k * kRows][x];
  }
}

__global__ void transpose_tiles(const float* __restrict__ in, float* __restrict__ out, int rows,
                                int columns) {
  __shared__ float tile[kTile][kTile + 1];
  if ((blockIdx.y + 1) * kTile <= rows && (blockIdx.x + 1) * kTile <= columns) {
    move_tile<false>(in, out, rows, columns, tile);
  } else {
    move_tile<true>(in, out, rows, columns, tile);
  }
}

void transpose(const float* in, float* out, int rows, int columns) {
  const dim3 grid((columns + kTile - 1) / kTile, (rows + kTile - 1) / kTile);
  transpose_tiles<<<grid, dim3(kTile, kRows)>>>(in, out, rows, columns);
}
