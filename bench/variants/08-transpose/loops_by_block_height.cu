// A block of 32 by 8 threads moves a tile in loops that step by blockDim.y, so their bounds are
// not constant.
#include "lab.hpp"

__global__ void transpose_tiles(const float* in, float* out, int rows, int columns) {
  __shared__ float tile[32][33];
  const int top = blockIdx.y * 32;
  const int left = blockIdx.x * 32;
  const int x = threadIdx.x;

  for (int y = threadIdx.y; y < 32; y += blockDim.y) {
    if (top + y < rows && left + x < columns) {
      tile[y][x] = in[(top + y) * columns + left + x];
    }
  }
  __syncthreads();

  for (int y = threadIdx.y; y < 32; y += blockDim.y) {
    if (left + y < columns && top + x < rows) {
      out[(left + y) * rows + top + x] = tile[x][y];
    }
  }
}

void transpose(const float* in, float* out, int rows, int columns) {
  const dim3 block(32, 8);
  const dim3 grid((columns + 31) / 32, (rows + 31) / 32);
  transpose_tiles<<<grid, block>>>(in, out, rows, columns);
}
