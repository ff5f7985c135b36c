// Neighbouring sums, in other shapes.
// also: HEIGHT=8 WIDTH=1 SLICE=8
// also: TILE=32 HEIGHT=2 WIDTH=2 SLICE=32
// also: TILE=32 HEIGHT=4 WIDTH=1 SLICE=32
// also: HEIGHT=4 WIDTH=4 SLICE=8
#include "lab.hpp"

constexpr int TILE = 64;
constexpr int SLICE = 16;
constexpr int HEIGHT = 8;  // of a thread's rectangle
constexpr int WIDTH = 4;
constexpr int BLOCK_SIZE = TILE / HEIGHT * (TILE / WIDTH);

__device__ float element(const float* matrix, int row, int column, int height, int width) {
  return row < height && column < width ? matrix[row * width + column] : 0.0f;
}

__global__ void multiply_tiles(const float* a, const float* b, float* c, int rows, int columns,
                               int depth) {
  __shared__ float a_slice[TILE][SLICE];
  __shared__ float b_slice[SLICE][TILE];
  const int first_row = blockIdx.y * TILE;
  const int first_column = blockIdx.x * TILE;
  const int y = threadIdx.x / (TILE / WIDTH) * HEIGHT;
  const int x = threadIdx.x % (TILE / WIDTH) * WIDTH;

  float sums[HEIGHT][WIDTH] = {};
  for (int first = 0; first < depth; first += SLICE) {
    for (int offset = 0; offset < TILE * SLICE; offset += BLOCK_SIZE) {
      const int i = offset + threadIdx.x;
      a_slice[i / SLICE][i % SLICE] =
          element(a, first_row + i / SLICE, first + i % SLICE, rows, depth);
      b_slice[i / TILE][i % TILE] =
          element(b, first + i / TILE, first_column + i % TILE, depth, columns);
    }
    __syncthreads();

    for (int k = 0; k < SLICE; ++k) {
      for (int i = 0; i < HEIGHT; ++i) {
        for (int j = 0; j < WIDTH; ++j) {
          sums[i][j] += a_slice[y + i][k] * b_slice[k][x + j];
        }
      }
    }
    __syncthreads();
  }

  for (int i = 0; i < HEIGHT; ++i) {
    for (int j = 0; j < WIDTH; ++j) {
      const int row = first_row + y + i;
      const int column = first_column + x + j;
      if (row < rows && column < columns) c[row * columns + column] = sums[i][j];
    }
  }
}

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  const dim3 blocks((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
  multiply_tiles<<<blocks, BLOCK_SIZE>>>(a, b, c, rows, columns, depth);
}
