// Tiles of 128 by 128 with 8 by 8 sums a thread, and float4 loads from both memories.
#include "lab.hpp"

constexpr int SIDE = 128;
constexpr int SLICE = 8;

// Returns four elements of a row, with zeros outside the matrix. `column` is a multiple of 4.
__device__ float4 four(const float* m, int row, int column, int rows, int columns) {
  if (row >= rows || column >= columns) return make_float4(0, 0, 0, 0);
  const float* p = m + row * columns + column;
  if (columns % 4 == 0) return *reinterpret_cast<const float4*>(p);
  const int left = columns - column;
  return make_float4(p[0], left > 1 ? p[1] : 0, left > 2 ? p[2] : 0, left > 3 ? p[3] : 0);
}

__global__ void __launch_bounds__(256)
    multiply_tiles(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  __shared__ __align__(16) float as[SLICE][SIDE];
  __shared__ __align__(16) float bs[SLICE][SIDE];
  const int t = threadIdx.x;
  const int x = t % 16 * 4, y = t / 16 * 4;
  const int top = blockIdx.y * SIDE, left = blockIdx.x * SIDE;
  float sums[8][8] = {};
  for (int k0 = 0; k0 < depth; k0 += SLICE) {
    const int ak = t % 2 * 4;
    const float4 v = four(a, top + t / 2, k0 + ak, rows, depth);
    const float4 w = four(b, k0 + t / 32, left + t % 32 * 4, depth, columns);
    as[ak][t / 2] = v.x;
    as[ak + 1][t / 2] = v.y;
    as[ak + 2][t / 2] = v.z;
    as[ak + 3][t / 2] = v.w;
    *reinterpret_cast<float4*>(&bs[t / 32][t % 32 * 4]) = w;
    __syncthreads();
#pragma unroll
    for (int k = 0; k < SLICE; ++k) {
      const float4 a0 = *reinterpret_cast<const float4*>(&as[k][y]);
      const float4 a1 = *reinterpret_cast<const float4*>(&as[k][y + 64]);
      const float4 b0 = *reinterpret_cast<const float4*>(&bs[k][x]);
      const float4 b1 = *reinterpret_cast<const float4*>(&bs[k][x + 64]);
      const float p[8] = {a0.x, a0.y, a0.z, a0.w, a1.x, a1.y, a1.z, a1.w};
      const float q[8] = {b0.x, b0.y, b0.z, b0.w, b1.x, b1.y, b1.z, b1.w};
#pragma unroll
      for (int i = 0; i < 8; ++i) {
#pragma unroll
        for (int j = 0; j < 8; ++j) sums[i][j] += p[i] * q[j];
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < 8; ++i) {
#pragma unroll
    for (int j = 0; j < 8; ++j) {
      const int row = top + y + i / 4 * 64 + i % 4;
      const int column = left + x + j / 4 * 64 + j % 4;
      if (row < rows && column < columns) c[row * columns + column] = sums[i][j];
    }
  }
}

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  const dim3 grid((columns + SIDE - 1) / SIDE, (rows + SIDE - 1) / SIDE);
  multiply_tiles<<<grid, 256>>>(a, b, c, rows, columns, depth);
}
