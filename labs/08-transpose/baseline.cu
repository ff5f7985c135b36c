// The baseline to beat: each thread moves one element directly. A warp reads along a row, but it
// writes down a column, so each of its stores goes to another sector.
#include "lab.hpp"

constexpr int BLOCK_COLUMNS = 32;
constexpr int BLOCK_ROWS = 8;

__global__ void move_elements(const float* in, float* out, int rows, int columns) {
  const int column = blockIdx.x * BLOCK_COLUMNS + threadIdx.x;
  const int row = blockIdx.y * BLOCK_ROWS + threadIdx.y;
  if (row < rows && column < columns) {
    out[column * rows + row] = in[row * columns + column];
  }
}

void transpose(const float* in, float* out, int rows, int columns) {
  const dim3 blocks((columns + BLOCK_COLUMNS - 1) / BLOCK_COLUMNS,
                    (rows + BLOCK_ROWS - 1) / BLOCK_ROWS);
  move_elements<<<blocks, dim3(BLOCK_COLUMNS, BLOCK_ROWS)>>>(in, out, rows, columns);
}
