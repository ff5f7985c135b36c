#include "lab.hpp"
__global__ void one_thread(const float* in, float* out, int rows, int columns, bool all) {
  const int r = blockIdx.x * blockDim.x + threadIdx.x;
  if (r >= rows) return;
  const float* row = in + r * columns;
  float top = row[0], sum = 0;
  for (int c = 1; c < columns; ++c) top = fmaxf(top, row[c]);
  if (!all) {
    out[r] = top;
    return;
  }
  for (int c = 0; c < columns; ++c) sum += expf(row[c] - top);
  for (int c = 0; c < columns; ++c) out[r * columns + c] = expf(row[c] - top) / sum;
}
void row_max(const float* in, float* out, int rows, int columns) {
  one_thread<<<(rows + 127) / 128, 128>>>(in, out, rows, columns, false);
}
void softmax(const float* in, float* out, int rows, int columns) {
  one_thread<<<(rows + 127) / 128, 128>>>(in, out, rows, columns, true);
}
