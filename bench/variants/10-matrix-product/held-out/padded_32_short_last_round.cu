// 1024 threads on padded tiles of 32 by 32, one sum each; the inner loop stops at the real depth.
#include "lab.hpp"

const int TS = 32;

__global__ void multiply_tiles(const float* a, const float* b, float* c, int rows, int columns,
                               int depth) {
  __shared__ float tileA[TS][TS + 1];
  __shared__ float tileB[TS][TS + 1];
  const int r = blockIdx.y * blockDim.y + threadIdx.y;
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  float acc = 0;

  for (int offset = 0; offset < depth; offset += TS) {
    if (r < rows && offset + threadIdx.x < depth) {
      tileA[threadIdx.y][threadIdx.x] = a[r * depth + offset + threadIdx.x];
    } else {
      tileA[threadIdx.y][threadIdx.x] = 0;
    }
    if (col < columns && offset + threadIdx.y < depth) {
      tileB[threadIdx.y][threadIdx.x] = b[(offset + threadIdx.y) * columns + col];
    } else {
      tileB[threadIdx.y][threadIdx.x] = 0;
    }
    __syncthreads();

    const int length = min(TS, depth - offset);
    for (int k = 0; k < length; ++k) {
      acc += tileA[threadIdx.y][k] * tileB[k][threadIdx.x];
    }
    __syncthreads();
  }

  if (r < rows && col < columns) c[r * columns + col] = acc;
}

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  dim3 gridSize((columns + TS - 1) / TS, (rows + TS - 1) / TS);
  multiply_tiles<<<gridSize, dim3(TS, TS)>>>(a, b, c, rows, columns, depth);
}
