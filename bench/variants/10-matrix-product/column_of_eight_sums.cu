// Each of 512 threads has eight sums in one column of c, so it uses each value of b eight times.
// The slices are 8 deep, so that a thread loads just one element of each.
#include "lab.hpp"

constexpr int TILE = 64;
constexpr int SLICE = 8;
constexpr int SUMS = 8;
constexpr int THREADS = TILE * TILE / SUMS;

__global__ void multiply_tiles(const float* a, const float* b, float* c, int rows, int columns,
                               int depth) {
  __shared__ float slice_a[TILE][SLICE];
  __shared__ float slice_b[SLICE][TILE];
  const int x = threadIdx.x % TILE;
  const int y = threadIdx.x / TILE;
  const int a_x = threadIdx.x % SLICE;
  const int a_y = threadIdx.x / SLICE;
  const int top = blockIdx.y * TILE;
  const int column = blockIdx.x * TILE + x;

  float sums[SUMS] = {};
  for (int first = 0; first < depth; first += SLICE) {
    const bool has_a = top + a_y < rows && first + a_x < depth;
    const bool has_b = first + y < depth && column < columns;
    slice_a[a_y][a_x] = has_a ? a[(top + a_y) * depth + first + a_x] : 0.0f;
    slice_b[y][x] = has_b ? b[(first + y) * columns + column] : 0.0f;
    __syncthreads();
    for (int k = 0; k < SLICE; ++k) {
      const float from_b = slice_b[k][x];
      for (int i = 0; i < SUMS; ++i) sums[i] += slice_a[y * SUMS + i][k] * from_b;
    }
    __syncthreads();
  }

  for (int i = 0; i < SUMS; ++i) {
    const int row = top + y * SUMS + i;
    if (row < rows && column < columns) c[row * columns + column] = sums[i];
  }
}

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  const dim3 grid((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
  multiply_tiles<<<grid, THREADS>>>(a, b, c, rows, columns, depth);
}
