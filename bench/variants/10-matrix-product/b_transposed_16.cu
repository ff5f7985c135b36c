// One element a thread in tiles of 16, with b's slice turned so that both run along k.
#include "lab.hpp"

constexpr int SIDE = 16;

__global__ void multiply_tiles(const float* a, const float* b, float* c, int rows, int columns,
                               int depth) {
  __shared__ float a_rows[SIDE][SIDE + 1], b_columns[SIDE][SIDE + 1];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * SIDE + y, column = blockIdx.x * SIDE + x;
  const int rounds = (depth + SIDE - 1) / SIDE;
  float sum = 0;
  for (int round = 0; round < rounds; ++round) {
    const int ka = round * SIDE + x, kb = round * SIDE + y;
    a_rows[y][x] = 0;
    b_columns[x][y] = 0;
    if (row < rows && ka < depth) a_rows[y][x] = a[row * depth + ka];
    if (kb < depth && column < columns) b_columns[x][y] = b[kb * columns + column];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < SIDE; ++k) sum += a_rows[y][k] * b_columns[x][k];
    __syncthreads();
  }
  if (row < rows && column < columns) c[row * columns + column] = sum;
}

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  const dim3 grid((columns + SIDE - 1) / SIDE, (rows + SIDE - 1) / SIDE);
  multiply_tiles<<<grid, dim3(SIDE, SIDE)>>>(a, b, c, rows, columns, depth);
}
