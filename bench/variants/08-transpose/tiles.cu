// The model answer with other tiles and blocks.
// also: BLOCK_ROWS=32
// also: BLOCK_ROWS=2
// also: TILE=16 BLOCK_ROWS=16
// also: TILE=64 BLOCK_ROWS=4
// also: BLOCK_ROWS=8 PADDING=0
#include "lab.hpp"

constexpr int TILE = 32;
constexpr int BLOCK_ROWS = 16;
constexpr int PADDING = 1;

__global__ void transpose_tiles(const float* in, float* out, int rows, int columns) {
  __shared__ float tile[TILE][TILE + PADDING];
  const int first_row = blockIdx.y * TILE;
  const int first_column = blockIdx.x * TILE;
  const int x = threadIdx.x;

  for (int offset = 0; offset < TILE; offset += BLOCK_ROWS) {
    const int y = threadIdx.y + offset;
    if (first_row + y < rows && first_column + x < columns) {
      tile[y][x] = in[(first_row + y) * columns + first_column + x];
    }
  }
  // A warp has written rows of the tile, and will read columns, which other warps wrote.
  __syncthreads();

  // Now x runs down a column of the tile, and so along a row of `out`.
  for (int offset = 0; offset < TILE; offset += BLOCK_ROWS) {
    const int y = threadIdx.y + offset;
    if (first_column + y < columns && first_row + x < rows) {
      out[(first_column + y) * rows + first_row + x] = tile[x][y];
    }
  }
}

void transpose(const float* in, float* out, int rows, int columns) {
  const dim3 blocks((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
  transpose_tiles<<<blocks, dim3(TILE, BLOCK_ROWS)>>>(in, out, rows, columns);
}
