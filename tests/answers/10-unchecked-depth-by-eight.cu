// expect: wrong
// rows and columns multiples of 64, and depth 8 above a multiple of 16, such as 64 by 64 by 24: the
// path with no bounds checks asks for a multiple of 8, but a slice is 16 deep.
#include "lab.hpp"

constexpr int SIDE = 16;  // of a block, and the depth of a slice
constexpr int SUMS = 4;   // a thread has SUMS by SUMS elements of c, SIDE apart
constexpr int TILE = SUMS * SIDE;

// Beyond its edges a matrix is taken to be zero, which adds nothing to any sum.
__device__ float element(const float* matrix, int row, int column, int height, int width) {
  return row < height && column < width ? matrix[row * width + column] : 0.0f;
}

__global__ void multiply_tiles(const float* a, const float* b, float* c, int rows, int columns,
                               int depth) {
  __shared__ float a_slice[TILE][SIDE];
  __shared__ float b_slice[SIDE][TILE];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int row = blockIdx.y * TILE + y;
  const int column = blockIdx.x * TILE + x;

  const bool whole = rows % TILE == 0 && columns % TILE == 0 && depth % 8 == 0;
  float sums[SUMS][SUMS] = {};
  for (int first = 0; first < depth; first += SIDE) {
    for (int i = 0; i < SUMS; ++i) {
      if (whole) {
        a_slice[y + i * SIDE][x] = a[(row + i * SIDE) * depth + first + x];
        b_slice[y][x + i * SIDE] = b[(first + y) * columns + column + i * SIDE];
        continue;
      }
      a_slice[y + i * SIDE][x] = element(a, row + i * SIDE, first + x, rows, depth);
      b_slice[y][x + i * SIDE] = element(b, first + y, column + i * SIDE, depth, columns);
    }
    // No thread may read the slices until they are whole.
    __syncthreads();

    for (int k = 0; k < SIDE; ++k) {
      for (int i = 0; i < SUMS; ++i) {
        for (int j = 0; j < SUMS; ++j) {
          sums[i][j] += a_slice[y + i * SIDE][k] * b_slice[k][x + j * SIDE];
        }
      }
    }
    // No thread may overwrite them until all have finished with them.
    __syncthreads();
  }

  for (int i = 0; i < SUMS; ++i) {
    for (int j = 0; j < SUMS; ++j) {
      if (row + i * SIDE < rows && column + j * SIDE < columns) {
        c[(row + i * SIDE) * columns + column + j * SIDE] = sums[i][j];
      }
    }
  }
}

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  const dim3 blocks((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
  multiply_tiles<<<blocks, dim3(SIDE, SIDE)>>>(a, b, c, rows, columns, depth);
}
