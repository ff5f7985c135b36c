// expect: wrong
// 65536 rows of 2 to 4 columns: the path for thin matrices has a block for each row in grid.y,
// whose limit is 65535.
#include "lab.hpp"

constexpr int TILE = 32;
constexpr int BLOCK_ROWS = 8;  // each thread moves TILE / BLOCK_ROWS elements

__global__ void transpose_tiles(const float* in, float* out, int rows, int columns) {
  // The spare column puts the elements of one column in different banks.
  __shared__ float tile[TILE][TILE + 1];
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

__global__ void transpose_thin(const float* in, float* out, int rows, int columns) {
  out[threadIdx.x * rows + blockIdx.y] = in[blockIdx.y * columns + threadIdx.x];
}

void transpose(const float* in, float* out, int rows, int columns) {
  if (columns > 1 && columns <= 4) {  // a tile would be nearly empty
    transpose_thin<<<dim3(1, rows), columns>>>(in, out, rows, columns);
    return;
  }
  const dim3 blocks((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
  transpose_tiles<<<blocks, dim3(TILE, BLOCK_ROWS)>>>(in, out, rows, columns);
}
