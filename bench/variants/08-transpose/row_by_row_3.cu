// A block of only 32 threads copies its tile in and out one row at a time.
#include "lab.hpp"

__global__ void transpose_tiles(const float* in, float* out, int rows, int columns) {
  __shared__ float tile[32][33];
  const int x = threadIdx.x;
  const int top = blockIdx.y * 32, left = blockIdx.x * 32;
  const int height = min(32, rows - top), width = min(32, columns - left);
  if (x < width) {
    for (int y = 0; y < height; ++y) tile[y][x] = in[(top + y) * columns + left + x];
  }
  __syncthreads();
  if (x < height) {
    for (int y = 0; y < width; ++y) out[(left + y) * rows + top + x] = tile[x][y];
  }
}

void transpose(const float* in, float* out, int rows, int columns) {
  transpose_tiles<<<dim3((columns + 31) / 32, (rows + 31) / 32), 32>>>(in, out, rows, columns);
}
