// expect: rule bank_conflicts
// Without padding, all the elements of a column of the tile lie in one bank.
#include "lab.hpp"

constexpr int TILE = 32;
constexpr int ROWS_AT_ONCE = 8;

__global__ void transpose_tiles(const int* in, int* out, int rows, int columns) {
  __shared__ int tile[TILE][TILE];
  const int first_row = blockIdx.y * TILE;
  const int first_column = blockIdx.x * TILE;
  const int x = threadIdx.x;

  for (int y = threadIdx.y; y < TILE; y += ROWS_AT_ONCE) {
    if (first_row + y < rows && first_column + x < columns) {
      tile[y][x] = in[(first_row + y) * columns + first_column + x];
    }
  }
  __syncthreads();

  for (int y = threadIdx.y; y < TILE; y += ROWS_AT_ONCE) {
    if (first_column + y < columns && first_row + x < rows) {
      out[(first_column + y) * rows + first_row + x] = tile[x][y];
    }
  }
}

void transpose(const int* in, int* out, int rows, int columns) {
  const dim3 grid((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
  transpose_tiles<<<grid, dim3(TILE, ROWS_AT_ONCE)>>>(in, out, rows, columns);
}
