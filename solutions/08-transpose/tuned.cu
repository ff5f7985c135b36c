// The transpose at nearly the speed of a copy.
//
// A thread asks for all its elements before it waits for any, which keeps enough bytes in flight to
// fill the memory bus. A tile that lies wholly inside the matrix needs no guards.
#include "lab.hpp"

namespace {

constexpr int kTileRows = 64;
constexpr int kTileColumns = 64;
constexpr int kThreads = 512;
constexpr int kItems = kTileRows * kTileColumns / kThreads;

using Tile = float[kTileRows][kTileColumns + 1];

// `in` and `out` point to the tile's corners. Only `height` by `width` of its elements exist.
template <bool kIsWhole>
__device__ void move_tile(const float* __restrict__ in, float* __restrict__ out, int rows,
                          int columns, int height, int width, Tile& tile) {
#pragma unroll
  for (int item = 0; item < kItems; ++item) {
    const int row = item * (kThreads / kTileColumns) + threadIdx.x / kTileColumns;
    const int column = threadIdx.x % kTileColumns;
    if (kIsWhole || (row < height && column < width))
      tile[row][column] = in[row * columns + column];
  }
  __syncthreads();

#pragma unroll
  for (int item = 0; item < kItems; ++item) {
    const int row = threadIdx.x % kTileRows;
    const int column = item * (kThreads / kTileRows) + threadIdx.x / kTileRows;
    if (kIsWhole || (row < height && column < width)) out[column * rows + row] = tile[row][column];
  }
}

// Neighbouring blocks write neighbouring stretches of `out`.
__global__ void __launch_bounds__(kThreads)
    transpose_tiles(const float* in, float* out, int rows, int columns) {
  __shared__ Tile tile;
  const int first_row = blockIdx.x * kTileRows;
  const int first_column = blockIdx.y * kTileColumns;
  const int height = rows - first_row;
  const int width = columns - first_column;
  in += first_row * columns + first_column;
  out += first_column * rows + first_row;
  if (height >= kTileRows && width >= kTileColumns) {
    move_tile<true>(in, out, rows, columns, height, width, tile);
  } else {
    move_tile<false>(in, out, rows, columns, height, width, tile);
  }
}

}  // namespace

void transpose(const float* in, float* out, int rows, int columns) {
  const dim3 blocks((rows - 1) / kTileRows + 1, (columns - 1) / kTileColumns + 1);
  transpose_tiles<<<blocks, kThreads>>>(in, out, rows, columns);
}
