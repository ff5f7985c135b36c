// A block of 32 by 32 threads for each padded tile, with one element a thread.
#include "lab.hpp"

__global__ void transpose_tiles(const float* in, float* out, int rows, int columns) {
  __shared__ float tile[32][33];
  int firstRow = blockIdx.y * 32;
  int firstCol = blockIdx.x * 32;

  int row = firstRow + threadIdx.y;
  int col = firstCol + threadIdx.x;
  if (row < rows && col < columns) {
    tile[threadIdx.y][threadIdx.x] = in[row * columns + col];
  }

  __syncthreads();

  int outRow = firstCol + threadIdx.y;
  int outCol = firstRow + threadIdx.x;
  if (outRow < columns && outCol < rows) {
    out[outRow * rows + outCol] = tile[threadIdx.x][threadIdx.y];
  }
}

void transpose(const float* in, float* out, int rows, int columns) {
  dim3 threads(32, 32);
  dim3 blocks((columns + 31) / 32, (rows + 31) / 32);
  transpose_tiles<<<blocks, threads>>>(in, out, rows, columns);
}
