// expect: wrong
// 41 tiles across (also 47, 55, 61, ...), such as 40 rows of 1300: dividing the block index by a
// float reciprocal gives 41 * (1 / 41) < 1.
#include "lab.hpp"

constexpr int TILE = 32;
constexpr int BLOCK_ROWS = 8;  // each thread moves TILE / BLOCK_ROWS elements

__global__ void transpose_tiles(const float* in, float* out, int rows, int columns, int across,
                                float inverse) {
  // The spare column puts the elements of one column in different banks.
  __shared__ float tile[TILE][TILE + 1];
  const int tile_row = (int)(blockIdx.x * inverse);  // integer division is slow
  const int first_row = tile_row * TILE;
  const int first_column = (blockIdx.x - tile_row * across) * TILE;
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
  const int across = (columns + TILE - 1) / TILE;
  const int blocks = across * ((rows + TILE - 1) / TILE);
  transpose_tiles<<<blocks, dim3(TILE, BLOCK_ROWS)>>>(in, out, rows, columns, across,
                                                      1.0f / across);
}
