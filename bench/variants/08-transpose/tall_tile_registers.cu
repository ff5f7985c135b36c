// Tiles of 128 rows by 32 columns are fetched into registers first, then turned.
#include "lab.hpp"

constexpr int HEIGHT = 128;
constexpr int WIDTH = 32;
constexpr int THREADS = 256;
constexpr int EACH = HEIGHT * WIDTH / THREADS;

__global__ void transpose_tiles(const float* __restrict__ in, float* __restrict__ out, int rows,
                                int columns) {
  __shared__ float turned[WIDTH][HEIGHT + 1];
  const int top = blockIdx.y * HEIGHT, left = blockIdx.x * WIDTH;
  const int x = threadIdx.x % WIDTH, y = threadIdx.x / WIDTH;
  float held[EACH];
#pragma unroll
  for (int k = 0; k < EACH; ++k) {
    const int row = top + y + k * (THREADS / WIDTH);
    held[k] = row < rows && left + x < columns ? in[row * columns + left + x] : 0.0f;
  }
#pragma unroll
  for (int k = 0; k < EACH; ++k) turned[x][y + k * (THREADS / WIDTH)] = held[k];
  __syncthreads();
#pragma unroll
  for (int k = 0; k < EACH; ++k) {
    const int j = k * THREADS + threadIdx.x;
    const int c = j / HEIGHT, r = j % HEIGHT;
    if (left + c < columns && top + r < rows) out[(left + c) * rows + top + r] = turned[c][r];
  }
}

void transpose(const float* in, float* out, int rows, int columns) {
  const dim3 grid((columns + WIDTH - 1) / WIDTH, (rows + HEIGHT - 1) / HEIGHT);
  transpose_tiles<<<grid, THREADS>>>(in, out, rows, columns);
}
