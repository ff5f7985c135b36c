// Each thread has 4 by 4 neighbouring elements of a tile of 64 by 64. The slices are 32 deep, and
// are loaded in flat loops over the thread's number.
#include "lab.hpp"

constexpr int TILE = 64;
constexpr int SLICE = 32;

__global__ void multiply_tiles(const float* a, const float* b, float* c, int rows, int columns,
                               int depth) {
  __shared__ float slice_a[TILE][SLICE + 1];
  __shared__ float slice_b[SLICE][TILE];
  const int id = threadIdx.y * 16 + threadIdx.x;
  const int top = blockIdx.y * TILE;
  const int left = blockIdx.x * TILE;
  const int y = 4 * threadIdx.y;
  const int x = 4 * threadIdx.x;

  float sums[4][4] = {};
  for (int first = 0; first < depth; first += SLICE) {
    for (int i = id; i < TILE * SLICE; i += 256) {
      const int row = top + i / SLICE;
      const int k = first + i % SLICE;
      slice_a[i / SLICE][i % SLICE] = row < rows && k < depth ? a[row * depth + k] : 0.0f;
    }
    for (int i = id; i < SLICE * TILE; i += 256) {
      const int k = first + i / TILE;
      const int column = left + i % TILE;
      slice_b[i / TILE][i % TILE] = k < depth && column < columns ? b[k * columns + column] : 0.0f;
    }
    __syncthreads();
    for (int k = 0; k < SLICE; ++k) {
      for (int i = 0; i < 4; ++i) {
        for (int j = 0; j < 4; ++j) sums[i][j] += slice_a[y + i][k] * slice_b[k][x + j];
      }
    }
    __syncthreads();
  }

  for (int i = 0; i < 4; ++i) {
    for (int j = 0; j < 4; ++j) {
      const int row = top + y + i;
      const int column = left + x + j;
      if (row < rows && column < columns) c[row * columns + column] = sums[i][j];
    }
  }
}

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  const dim3 grid((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
  multiply_tiles<<<grid, dim3(16, 16)>>>(a, b, c, rows, columns, depth);
}
