// Blocks of 32 by 16 step through a padded tile by blockDim.y; the grid's x runs down the rows.
#include "lab.hpp"

#define TILE 32

__global__ void transpose_tiles(const float* in, float* out, int rows, int columns) {
  __shared__ float buffer[TILE][TILE + 1];
  const size_t top = blockIdx.x * TILE;
  const size_t left = blockIdx.y * TILE;

  for (int i = threadIdx.y; i < TILE; i += blockDim.y) {
    size_t r = top + i;
    size_t c = left + threadIdx.x;
    if (r < rows && c < columns) buffer[i][threadIdx.x] = in[r * columns + c];
  }
  __syncthreads();
  for (int i = threadIdx.y; i < TILE; i += blockDim.y) {
    size_t r = top + threadIdx.x;
    size_t c = left + i;
    if (r < rows && c < columns) out[c * rows + r] = buffer[threadIdx.x][i];
  }
}

void transpose(const float* in, float* out, int rows, int columns) {
  int tilesDown = (rows - 1) / TILE + 1;
  int tilesAcross = (columns - 1) / TILE + 1;
  transpose_tiles<<<dim3(tilesDown, tilesAcross), dim3(TILE, 16)>>>(in, out, rows, columns);
  GPU_CHECK(gpuGetLastError());
}
