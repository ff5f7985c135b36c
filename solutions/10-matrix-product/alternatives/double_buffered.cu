// Double buffering: the next slices are on their way while this pair is in use. The copies are
// asynchronous (cp.async), so no thread waits for them until it needs them. HIP has no such copies.
#include "lab.hpp"

#ifndef WARPLAB_HIP
#include <cuda_pipeline.h>
#endif

constexpr int SIDE = 16;
constexpr int SUMS = 4;
constexpr int TILE = SUMS * SIDE;

#ifdef WARPLAB_HIP
__device__ void start_copy(float* to, const float* from) { *to = *from; }
__device__ void wait_for_copies() {}
#else
__device__ void start_copy(float* to, const float* from) {
  __pipeline_memcpy_async(to, from, sizeof(float));
}
__device__ void wait_for_copies() {
  __pipeline_commit();
  __pipeline_wait_prior(0);
}
#endif

__device__ void fetch(float* to, const float* matrix, int row, int column, int height, int width) {
  if (row < height && column < width) {
    start_copy(to, &matrix[row * width + column]);
  } else {
    *to = 0;
  }
}

__global__ void multiply_tiles(const float* a, const float* b, float* c, int rows, int columns,
                               int depth) {
  __shared__ float a_slices[2][TILE][SIDE];
  __shared__ float b_slices[2][SIDE][TILE];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int row = blockIdx.y * TILE + y;
  const int column = blockIdx.x * TILE + x;
  const auto fetch_slices = [&](int slice) {
    const int first = slice * SIDE;
    for (int i = 0; i < SUMS; ++i) {
      fetch(&a_slices[slice % 2][y + i * SIDE][x], a, row + i * SIDE, first + x, rows, depth);
      fetch(&b_slices[slice % 2][y][x + i * SIDE], b, first + y, column + i * SIDE, depth, columns);
    }
  };

  float sums[SUMS][SUMS] = {};
  fetch_slices(0);
  for (int slice = 0; slice * SIDE < depth; ++slice) {
    // A thread waits for its own copies, and the barrier for everyone's. Past it, all threads have
    // also finished with the other buffers, so those may be filled again.
    wait_for_copies();
    __syncthreads();
    if ((slice + 1) * SIDE < depth) fetch_slices(slice + 1);

    for (int k = 0; k < SIDE; ++k) {
      for (int i = 0; i < SUMS; ++i) {
        for (int j = 0; j < SUMS; ++j) {
          sums[i][j] += a_slices[slice % 2][y + i * SIDE][k] * b_slices[slice % 2][k][x + j * SIDE];
        }
      }
    }
  }

  for (int i = 0; i < SUMS; ++i) {
    for (int j = 0; j < SUMS; ++j) {
      if (row + i * SIDE < rows && column + j * SIDE < columns) {
        c[(row + i * SIDE) * columns + column + j * SIDE] = sums[i][j];
      }
    }
  }
}

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  const dim3 blocks((columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE);
  multiply_tiles<<<blocks, dim3(SIDE, SIDE)>>>(a, b, c, rows, columns, depth);
}
