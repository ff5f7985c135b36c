// Only a goes through shared memory, and each thread streams a column of b into 16 sums.
#include "lab.hpp"

constexpr int THREADS = 128;
constexpr int ROWS = 16;
constexpr int SLICE = 32;

__global__ void multiply_strips(const float* a, const float* b, float* c, int rows, int columns,
                                int depth) {
  __shared__ float as[ROWS][SLICE];
  const int top = blockIdx.y * ROWS;
  const int column = blockIdx.x * THREADS + threadIdx.x;
  float sums[ROWS] = {};
  for (int k0 = 0; k0 < depth; k0 += SLICE) {
    for (int j = threadIdx.x; j < ROWS * SLICE; j += THREADS) {
      const int r = j / SLICE, k = j % SLICE;
      as[r][k] = top + r < rows && k0 + k < depth ? a[(top + r) * depth + k0 + k] : 0.0f;
    }
    __syncthreads();
    if (column < columns) {
#pragma unroll 8
      for (int k = 0; k < SLICE; ++k) {
        const float factor = k0 + k < depth ? b[(k0 + k) * columns + column] : 0.0f;
#pragma unroll
        for (int r = 0; r < ROWS; ++r) sums[r] += as[r][k] * factor;
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int r = 0; r < ROWS; ++r) {
    if (top + r < rows && column < columns) c[(top + r) * columns + column] = sums[r];
  }
}

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  const dim3 grid((columns + THREADS - 1) / THREADS, (rows + ROWS - 1) / ROWS);
  multiply_strips<<<grid, THREADS>>>(a, b, c, rows, columns, depth);
}
