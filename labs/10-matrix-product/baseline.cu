// The baseline to beat: one thread for each element of c. It is right, but each multiply-add waits
// for two loads from global memory.
#include "lab.hpp"

constexpr int SIDE = 16;

__global__ void multiply_directly(const float* a, const float* b, float* c, int rows, int columns,
                                  int depth) {
  const int row = blockIdx.y * SIDE + threadIdx.y;
  const int column = blockIdx.x * SIDE + threadIdx.x;
  if (row < rows && column < columns) {
    float sum = 0;
    for (int k = 0; k < depth; ++k) {
      sum += a[row * depth + k] * b[k * columns + column];
    }
    c[row * columns + column] = sum;
  }
}

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  const dim3 blocks((columns + SIDE - 1) / SIDE, (rows + SIDE - 1) / SIDE);
  multiply_directly<<<blocks, dim3(SIDE, SIDE)>>>(a, b, c, rows, columns, depth);
}
