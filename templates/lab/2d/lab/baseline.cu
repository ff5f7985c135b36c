// The baseline to beat: each thread moves one element. It is right, but neighbouring threads write
// a whole row apart.
#include "lab.hpp"

__global__ void move_elements(const int* in, int* out, int rows, int columns) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < rows && column < columns) {
    out[column * rows + row] = in[row * columns + column];
  }
}

void transpose(const int* in, int* out, int rows, int columns) {
  const dim3 grid((columns + 31) / 32, (rows + 7) / 8);
  move_elements<<<grid, dim3(32, 8)>>>(in, out, rows, columns);
}
