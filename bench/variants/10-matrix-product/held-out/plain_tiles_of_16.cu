// Tiles of 16 by 16 in shared memory, with one element of c for each thread.
#include "lab.hpp"

#define TILE_WIDTH 16

__global__ void multiply_tiles(const float* a, const float* b, float* c, int rows, int columns,
                               int depth) {
  __shared__ float As[TILE_WIDTH][TILE_WIDTH];
  __shared__ float Bs[TILE_WIDTH][TILE_WIDTH];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * TILE_WIDTH + ty;
  int col = blockIdx.x * TILE_WIDTH + tx;

  float sum = 0.0f;
  for (int ph = 0; ph < (depth + TILE_WIDTH - 1) / TILE_WIDTH; ph++) {
    int ka = ph * TILE_WIDTH + tx;
    int kb = ph * TILE_WIDTH + ty;
    As[ty][tx] = (row < rows && ka < depth) ? a[row * depth + ka] : 0.0f;
    Bs[ty][tx] = (kb < depth && col < columns) ? b[kb * columns + col] : 0.0f;
    __syncthreads();
    for (int k = 0; k < TILE_WIDTH; k++) sum += As[ty][k] * Bs[k][tx];
    __syncthreads();
  }
  if (row < rows && col < columns) c[row * columns + col] = sum;
}

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  dim3 block(TILE_WIDTH, TILE_WIDTH);
  dim3 grid((columns + TILE_WIDTH - 1) / TILE_WIDTH, (rows + TILE_WIDTH - 1) / TILE_WIDTH);
  multiply_tiles<<<grid, block>>>(a, b, c, rows, columns, depth);
}
