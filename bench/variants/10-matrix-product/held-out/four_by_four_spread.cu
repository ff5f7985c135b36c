// Tiles of 64 by 64 for 16 by 16 threads; a thread has 4 by 4 sums, sixteen apart.
#include "lab.hpp"

constexpr int SIDE = 16;
constexpr int PER = 4;
constexpr int TILE = SIDE * PER;

__device__ float element(const float* m, int row, int column, int rows, int columns) {
  return row < rows && column < columns ? m[row * columns + column] : 0.0f;
}

__global__ void multiply_tiles(const float* a, const float* b, float* c, int rows, int columns,
                               int depth) {
  __shared__ float slice_a[TILE][SIDE];
  __shared__ float slice_b[SIDE][TILE];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int top = blockIdx.y * TILE;
  const int left = blockIdx.x * TILE;
  float sums[PER][PER] = {};

  for (int first = 0; first < depth; first += SIDE) {
    for (int i = 0; i < PER; i++) {
      slice_a[y + SIDE * i][x] = element(a, top + y + SIDE * i, first + x, rows, depth);
      slice_b[y][x + SIDE * i] = element(b, first + y, left + x + SIDE * i, depth, columns);
    }
    __syncthreads();
    for (int k = 0; k < SIDE; k++)
      for (int i = 0; i < PER; i++)
        for (int j = 0; j < PER; j++)
          sums[i][j] += slice_a[y + SIDE * i][k] * slice_b[k][x + SIDE * j];
    __syncthreads();
  }

  for (int i = 0; i < PER; i++) {
    for (int j = 0; j < PER; j++) {
      const int row = top + y + SIDE * i;
      const int column = left + x + SIDE * j;
      if (row < rows && column < columns) c[row * columns + column] = sums[i][j];
    }
  }
}

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  const dim3 blocks((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
  multiply_tiles<<<blocks, dim3(SIDE, SIDE)>>>(a, b, c, rows, columns, depth);
}
