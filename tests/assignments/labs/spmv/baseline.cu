#include "lab.hpp"
__global__ void rows(const int* offsets, const int* columns, const float* values, const float* x,
                     float* y, int n) {
  const int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= n) return;
  float sum = 0;
  for (int e = offsets[r]; e < offsets[r + 1]; ++e) sum += values[e] * x[columns[e]];
  y[r] = sum;
}
void spmv(const int* offsets, const int* columns, const float* values, const float* x, float* y,
          int n) {
  rows<<<(n + 255) / 256, 256>>>(offsets, columns, values, x, y, n);
}
