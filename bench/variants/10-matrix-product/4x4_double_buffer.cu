// Sums of 4 by 4 a thread, with two pairs of slices so that a round needs one barrier.
#include "lab.hpp"

constexpr int SIDE = 64;
constexpr int SLICE = 16;

__global__ void multiply_tiles(const float* __restrict__ a, const float* __restrict__ b, float* c,
                               int rows, int columns, int depth) {
  __shared__ float as[2][SIDE][SLICE], bs[2][SLICE][SIDE];
  const int x = threadIdx.x, y = threadIdx.y;
  const int top = blockIdx.y * SIDE + y, left = blockIdx.x * SIDE + x;
  float sums[4][4] = {};
  for (int k0 = 0, side = 0; k0 < depth; k0 += SLICE, side ^= 1) {
    for (int i = 0; i < 4; ++i) {
      const int row = top + 16 * i, column = left + 16 * i;
      as[side][y + 16 * i][x] = row < rows && k0 + x < depth ? a[row * depth + k0 + x] : 0.0f;
      bs[side][y][x + 16 * i] =
          k0 + y < depth && column < columns ? b[(k0 + y) * columns + column] : 0.0f;
    }
    __syncthreads();
#pragma unroll 4
    for (int k = 0; k < SLICE; ++k) {
      float from_b[4];
      for (int j = 0; j < 4; ++j) from_b[j] = bs[side][k][x + 16 * j];
      for (int i = 0; i < 4; ++i) {
        const float from_a = as[side][y + 16 * i][k];
        for (int j = 0; j < 4; ++j) sums[i][j] += from_a * from_b[j];
      }
    }
  }
  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) {
      const int row = top + 16 * i, column = left + 16 * j;
      if (row < rows && column < columns) c[row * columns + column] = sums[i][j];
    }
  }
}

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  const dim3 grid((columns + SIDE - 1) / SIDE, (rows + SIDE - 1) / SIDE);
  multiply_tiles<<<grid, dim3(16, 16)>>>(a, b, c, rows, columns, depth);
}
