// Tiles of 32 by 32 for 32 by 8 threads; a thread sums four rows of one column, and reuses b.
#include "lab.hpp"

constexpr int T = 32;
constexpr int WORK = 4;

__global__ void multiply_tiles(const float* a, const float* b, float* c, int rows, int columns,
                               int depth) {
  __shared__ float sA[T * T];
  __shared__ float sB[T * T];
  const int lx = threadIdx.x;
  const int ly = threadIdx.y * WORK;
  const int gx = blockIdx.x * T + lx;
  const int gy = blockIdx.y * T + ly;

  float out[WORK];
  for (int w = 0; w < WORK; w++) out[w] = 0.f;

  for (int k0 = 0; k0 < depth; k0 += T) {
    for (int w = 0; w < WORK; w++) {
      const bool hasA = gy + w < rows && k0 + lx < depth;
      const bool hasB = k0 + ly + w < depth && gx < columns;
      sA[(ly + w) * T + lx] = hasA ? a[(gy + w) * depth + k0 + lx] : 0.f;
      sB[(ly + w) * T + lx] = hasB ? b[(k0 + ly + w) * columns + gx] : 0.f;
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < T; k++) {
      const float fromB = sB[k * T + lx];
      for (int w = 0; w < WORK; w++) out[w] += sA[(ly + w) * T + k] * fromB;
    }
    __syncthreads();
  }

  if (gx >= columns) return;
  for (int w = 0; w < WORK; w++) {
    if (gy + w < rows) c[(gy + w) * columns + gx] = out[w];
  }
}

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  dim3 grid((columns + T - 1) / T, (rows + T - 1) / T);
  multiply_tiles<<<grid, dim3(T, T / WORK)>>>(a, b, c, rows, columns, depth);
}
