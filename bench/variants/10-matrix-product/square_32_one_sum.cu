// Each thread has one sum, and the blocks and the slices are all 32 by 32.
#include "lab.hpp"

constexpr int TILE = 32;

__device__ float element(const float* matrix, int row, int column, int rows, int columns) {
  return row < rows && column < columns ? matrix[row * columns + column] : 0.0f;
}

__global__ void multiply_tiles(const float* a, const float* b, float* c, int rows, int columns,
                               int depth) {
  __shared__ float slice_a[TILE][TILE];
  __shared__ float slice_b[TILE][TILE];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int row = blockIdx.y * TILE + y;
  const int column = blockIdx.x * TILE + x;

  float sum = 0;
  for (int first = 0; first < depth; first += TILE) {
    slice_a[y][x] = element(a, row, first + x, rows, depth);
    slice_b[y][x] = element(b, first + y, column, depth, columns);
    __syncthreads();
    for (int k = 0; k < TILE; ++k) sum += slice_a[y][k] * slice_b[k][x];
    __syncthreads();
  }
  if (row < rows && column < columns) c[row * columns + column] = sum;
}

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  const dim3 grid((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
  multiply_tiles<<<grid, dim3(TILE, TILE)>>>(a, b, c, rows, columns, depth);
}
