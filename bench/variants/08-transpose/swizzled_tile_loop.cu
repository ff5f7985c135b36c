// A limited grid of small blocks walks through the tiles, with two barriers a round. An exclusive
// or of the column with the row avoids bank conflicts, in place of padding.
#include "lab.hpp"

constexpr int TILE = 32;
constexpr int HEIGHT = 4;
constexpr int MAX_BLOCKS = 2048;

__global__ void transpose_tiles(const float* in, float* out, int rows, int columns, int across,
                                int tiles) {
  __shared__ float tile[TILE][TILE];
  const int x = threadIdx.x;
  for (int t = blockIdx.x; t < tiles; t += gridDim.x) {
    const int top = t / across * TILE;
    const int left = t % across * TILE;
    for (int k = 0; k < TILE; k += HEIGHT) {
      const int y = threadIdx.y + k;
      if (top + y < rows && left + x < columns) tile[y][x ^ y] = in[(top + y) * columns + left + x];
    }
    __syncthreads();
    for (int k = 0; k < TILE; k += HEIGHT) {
      const int y = threadIdx.y + k;
      if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = tile[x][x ^ y];
    }
    __syncthreads();
  }
}

void transpose(const float* in, float* out, int rows, int columns) {
  const int across = (columns + TILE - 1) / TILE;
  const int tiles = across * ((rows + TILE - 1) / TILE);
  const int blocks = min(tiles, MAX_BLOCKS);
  transpose_tiles<<<blocks, dim3(TILE, HEIGHT)>>>(in, out, rows, columns, across, tiles);
}
