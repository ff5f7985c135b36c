#include "lab.hpp"
__device__ float warp_max(const float* row, int columns) {
  float top = -INFINITY;
  for (int c = threadIdx.x; c < columns; c += WARP_SIZE) top = fmaxf(top, row[c]);
  for (int d = WARP_SIZE / 2; d > 0; d /= 2) top = fmaxf(top, __shfl_xor_sync(FULL_MASK, top, d));
  return top;
}
__global__ void maxima(const float* in, float* out, int columns) {
  const float top = warp_max(in + blockIdx.x * columns, columns);
  if (threadIdx.x == 0) out[blockIdx.x] = top;
}
__global__ void normalise(const float* in, float* out, int columns) {
  const float* row = in + blockIdx.x * columns;
  const float top = warp_max(row, columns);
  float sum = 0;
  for (int c = threadIdx.x; c < columns; c += WARP_SIZE) sum += expf(row[c] - top);
  for (int d = WARP_SIZE / 2; d > 0; d /= 2) sum += __shfl_xor_sync(FULL_MASK, sum, d);
  for (int c = threadIdx.x; c < columns; c += WARP_SIZE)
    out[blockIdx.x * columns + c] = expf(row[c] - top) / sum;
}
void row_max(const float* in, float* out, int rows, int columns) {}
void softmax(const float* in, float* out, int rows, int columns) {
  normalise<<<rows, WARP_SIZE>>>(in, out, columns);
}
