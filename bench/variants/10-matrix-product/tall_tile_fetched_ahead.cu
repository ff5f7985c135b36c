// Each thread has 8 by 4 sums of a tile of 128 by 64. It fetches the next slices into registers
// while it multiplies, and two pairs of slices leave one barrier a round.
#include "lab.hpp"

constexpr int SIDE = 16;
constexpr int DOWN = 8;
constexpr int ACROSS = 4;

__device__ float element(const float* matrix, int row, int column, int rows, int columns) {
  return row < rows && column < columns ? matrix[row * columns + column] : 0.0f;
}

__global__ void multiply_tiles(const float* a, const float* b, float* c, int rows, int columns,
                               int depth) {
  __shared__ float slice_a[2][DOWN * SIDE][SIDE];
  __shared__ float slice_b[2][SIDE][ACROSS * SIDE];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int row = blockIdx.y * DOWN * SIDE + y;
  const int column = blockIdx.x * ACROSS * SIDE + x;

  float next_a[DOWN];
  float next_b[ACROSS];
  auto fetch = [&](int first) {
    for (int i = 0; i < DOWN; ++i) next_a[i] = element(a, row + i * SIDE, first + x, rows, depth);
    for (int j = 0; j < ACROSS; ++j) {
      next_b[j] = element(b, first + y, column + j * SIDE, depth, columns);
    }
  };

  float sums[DOWN][ACROSS] = {};
  fetch(0);
  for (int first = 0, pair = 0; first < depth; first += SIDE, pair ^= 1) {
    for (int i = 0; i < DOWN; ++i) slice_a[pair][y + i * SIDE][x] = next_a[i];
    for (int j = 0; j < ACROSS; ++j) slice_b[pair][y][x + j * SIDE] = next_b[j];
    __syncthreads();
    fetch(first + SIDE);
#pragma unroll
    for (int k = 0; k < SIDE; ++k) {
      for (int i = 0; i < DOWN; ++i) {
        for (int j = 0; j < ACROSS; ++j) {
          sums[i][j] += slice_a[pair][y + i * SIDE][k] * slice_b[pair][k][x + j * SIDE];
        }
      }
    }
  }

  for (int i = 0; i < DOWN; ++i) {
    for (int j = 0; j < ACROSS; ++j) {
      if (row + i * SIDE < rows && column + j * SIDE < columns) {
        c[(row + i * SIDE) * columns + column + j * SIDE] = sums[i][j];
      }
    }
  }
}

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  const dim3 grid((columns - 1) / (ACROSS * SIDE) + 1, (rows - 1) / (DOWN * SIDE) + 1);
  multiply_tiles<<<grid, dim3(SIDE, SIDE)>>>(a, b, c, rows, columns, depth);
}
