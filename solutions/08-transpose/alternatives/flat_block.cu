// A block in one dimension walks through a larger tile: first in the order of `in`, and then in the
// order of `out`.
#include "lab.hpp"

constexpr int TILE = 64;
constexpr int BLOCK_SIZE = 512;

__global__ void transpose_tiles(const float* in, float* out, int rows, int columns) {
  __shared__ float tile[TILE][TILE + 1];
  const int first_row = blockIdx.y * TILE;
  const int first_column = blockIdx.x * TILE;

  for (int first = 0; first < TILE * TILE; first += BLOCK_SIZE) {
    const int row = (first + threadIdx.x) / TILE;
    const int column = (first + threadIdx.x) % TILE;
    if (first_row + row < rows && first_column + column < columns) {
      tile[row][column] = in[(first_row + row) * columns + first_column + column];
    }
  }
  __syncthreads();

  for (int first = 0; first < TILE * TILE; first += BLOCK_SIZE) {
    const int row = (first + threadIdx.x) % TILE;
    const int column = (first + threadIdx.x) / TILE;
    if (first_row + row < rows && first_column + column < columns) {
      out[(first_column + column) * rows + first_row + row] = tile[row][column];
    }
  }
}

void transpose(const float* in, float* out, int rows, int columns) {
  const dim3 blocks((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
  transpose_tiles<<<blocks, BLOCK_SIZE>>>(in, out, rows, columns);
}
