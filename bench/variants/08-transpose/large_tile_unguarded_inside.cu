// The tiles are 64 by 64, and each thread moves eight elements. Tiles that lie wholly inside the
// matrix take a path without guards.
#include "lab.hpp"

constexpr int TILE = 64;
constexpr int HEIGHT = 8;

template <bool GUARDED>
__device__ void move_tile(float (*tile)[TILE + 1], const float* __restrict__ in,
                          float* __restrict__ out, int rows, int columns, int top, int left) {
  const int x = threadIdx.x;
#pragma unroll
  for (int k = 0; k < TILE; k += HEIGHT) {
    const int y = threadIdx.y + k;
    if (!GUARDED || (top + y < rows && left + x < columns)) {
      tile[y][x] = in[(top + y) * columns + left + x];
    }
  }
  __syncthreads();
#pragma unroll
  for (int k = 0; k < TILE; k += HEIGHT) {
    const int y = threadIdx.y + k;
    if (!GUARDED || (left + y < columns && top + x < rows)) {
      out[(left + y) * rows + top + x] = tile[x][y];
    }
  }
}

__global__ void transpose_tiles(const float* in, float* out, int rows, int columns) {
  __shared__ float tile[TILE][TILE + 1];
  const int top = blockIdx.y * TILE;
  const int left = blockIdx.x * TILE;
  if (top + TILE <= rows && left + TILE <= columns) {
    move_tile<false>(tile, in, out, rows, columns, top, left);
  } else {
    move_tile<true>(tile, in, out, rows, columns, top, left);
  }
}

void transpose(const float* in, float* out, int rows, int columns) {
  const dim3 grid((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
  transpose_tiles<<<grid, dim3(TILE, HEIGHT)>>>(in, out, rows, columns);
}
