// A limited 1D grid loops over the tiles; an xor swizzle replaces the padding.
#include "lab.hpp"

constexpr int T = 32;
constexpr int THREADS = 128;
constexpr int ROWS_AT_ONCE = THREADS / T;

__global__ void transpose_tiles(const float* in, float* out, int rows, int columns, int across,
                                int tiles) {
  __shared__ float cells[T * T];
  const int tx = threadIdx.x % T;
  const int ty = threadIdx.x / T;

  for (int id = blockIdx.x; id < tiles; id += gridDim.x) {
    const int r0 = id / across * T;
    const int c0 = id % across * T;
#pragma unroll
    for (int k = 0; k < T / ROWS_AT_ONCE; ++k) {
      const int r = ty + k * ROWS_AT_ONCE;
      if (r0 + r < rows && c0 + tx < columns) {
        cells[r * T + (tx ^ r)] = in[(r0 + r) * columns + c0 + tx];
      }
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < T / ROWS_AT_ONCE; ++k) {
      const int c = ty + k * ROWS_AT_ONCE;
      if (c0 + c < columns && r0 + tx < rows) {
        out[(c0 + c) * rows + r0 + tx] = cells[tx * T + (c ^ tx)];
      }
    }
    __syncthreads();
  }
}

void transpose(const float* in, float* out, int rows, int columns) {
  const int across = (columns + T - 1) / T;
  const int tiles = across * ((rows + T - 1) / T);
  transpose_tiles<<<(tiles < 2048 ? tiles : 2048), THREADS>>>(in, out, rows, columns, across,
                                                              tiles);
}
