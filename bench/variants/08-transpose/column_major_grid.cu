// Neighbouring blocks lie under each other in `in`.
// also: TILE=32 BLOCK_SIZE=128
#include "lab.hpp"

constexpr int TILE = 64;
constexpr int BLOCK_SIZE = 1024;

__global__ void transpose_tiles(const float* in, float* out, int rows, int columns) {
  __shared__ float tile[TILE][TILE + 1];
  const int first_row = blockIdx.x * TILE;
  const int first_column = blockIdx.y * TILE;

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
  const dim3 blocks((rows + TILE - 1) / TILE, (columns + TILE - 1) / TILE);
  transpose_tiles<<<blocks, BLOCK_SIZE>>>(in, out, rows, columns);
}
