// A padded 32 by 32 tile is loaded and stored as float4s wherever the sides allow.
#include "lab.hpp"

__global__ void transpose_tiles(const float* in, float* out, int rows, int columns) {
  __shared__ float tile[32][33];
  const int x = threadIdx.x % 8 * 4, y = threadIdx.x / 8;
  const int top = blockIdx.y * 32, left = blockIdx.x * 32;

  if (top + y < rows && left + x < columns) {
    const float* from = in + (top + y) * columns + left + x;
    if (columns % 4 == 0) {
      const float4 v = *reinterpret_cast<const float4*>(from);
      tile[y][x] = v.x;
      tile[y][x + 1] = v.y;
      tile[y][x + 2] = v.z;
      tile[y][x + 3] = v.w;
    } else {
      for (int k = 0; k < 4 && left + x + k < columns; ++k) tile[y][x + k] = from[k];
    }
  }
  __syncthreads();
  if (left + y < columns && top + x < rows) {
    float* to = out + (left + y) * rows + top + x;
    if (rows % 4 == 0) {
      *reinterpret_cast<float4*>(to) =
          make_float4(tile[x][y], tile[x + 1][y], tile[x + 2][y], tile[x + 3][y]);
    } else {
      for (int k = 0; k < 4 && top + x + k < rows; ++k) to[k] = tile[x + k][y];
    }
  }
}

void transpose(const float* in, float* out, int rows, int columns) {
  transpose_tiles<<<dim3((columns + 31) / 32, (rows + 31) / 32), 256>>>(in, out, rows, columns);
}
