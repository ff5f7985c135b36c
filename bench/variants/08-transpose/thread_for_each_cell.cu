// This answer stops before the last step: a block of 32 by 32 threads moves one element each.
#include "lab.hpp"

constexpr int TILE = 32;

__global__ void transpose_tiles(const float* in, float* out, int rows, int columns) {
  __shared__ float tile[TILE][TILE + 1];
  int row = blockIdx.y * TILE + threadIdx.y;
  int column = blockIdx.x * TILE + threadIdx.x;
  if (row < rows && column < columns) {
    tile[threadIdx.y][threadIdx.x] = in[row * columns + column];
  }
  __syncthreads();

  row = blockIdx.y * TILE + threadIdx.x;
  column = blockIdx.x * TILE + threadIdx.y;
  if (row < rows && column < columns) {
    out[column * rows + row] = tile[threadIdx.x][threadIdx.y];
  }
}

void transpose(const float* in, float* out, int rows, int columns) {
  const dim3 grid((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
  transpose_tiles<<<grid, dim3(TILE, TILE)>>>(in, out, rows, columns);
}
