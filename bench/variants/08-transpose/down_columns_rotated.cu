// Blocks go down the columns of tiles, two elements a thread, with rotated rows.
#include "lab.hpp"

__global__ void transpose_tiles(const float* in, float* out, int rows, int columns) {
  __shared__ float tile[32 * 32];
  const int x = threadIdx.x;
  const int top = blockIdx.x * 32, left = blockIdx.y * 32;
  for (int half = 0; half < 2; ++half) {
    const int y = threadIdx.y + 16 * half;
    if (top + y < rows && left + x < columns) {
      tile[y * 32 + (x + y) % 32] = in[(size_t)(top + y) * columns + left + x];
    }
  }
  __syncthreads();
  for (int half = 0; half < 2; ++half) {
    const int y = threadIdx.y + 16 * half;
    if (left + y < columns && top + x < rows) {
      out[(size_t)(left + y) * rows + top + x] = tile[x * 32 + (x + y) % 32];
    }
  }
}

void transpose(const float* in, float* out, int rows, int columns) {
  const dim3 grid((rows + 31) / 32, (columns + 31) / 32);
  transpose_tiles<<<grid, dim3(32, 16)>>>(in, out, rows, columns);
}
