// The halo is as wide as the number of steps, so one launch is enough. There is one shared buffer,
// and each step holds its new values in registers between two barriers.
#include "lab.hpp"

constexpr int THREADS = 256;
constexpr int CELLS = 8;
constexpr int WIDTH = THREADS * CELLS;

__global__ void advance(const unsigned* in, unsigned* out, int n, int steps) {
  __shared__ unsigned row[WIDTH];
  const int first = static_cast<int>(blockIdx.x) * (WIDTH - 2 * steps) - steps;
  for (int k = 0; k < CELLS; ++k) {
    const int i = k * THREADS + threadIdx.x;
    row[i] = first + i >= 0 && first + i < n ? in[first + i] : 0;
  }
  __syncthreads();

  for (int s = 0; s < steps; ++s) {
    unsigned next[CELLS];
    for (int k = 0; k < CELLS; ++k) {
      const int i = k * THREADS + threadIdx.x;
      const bool live = i > 0 && i < WIDTH - 1 && first + i >= 0 && first + i < n;
      next[k] = live ? next_value(row[i - 1], row[i], row[i + 1]) : 0;
    }
    __syncthreads();
    for (int k = 0; k < CELLS; ++k) row[k * THREADS + threadIdx.x] = next[k];
    __syncthreads();
  }

  for (int k = 0; k < CELLS; ++k) {
    const int i = k * THREADS + threadIdx.x;
    if (i >= steps && i < WIDTH - steps && first + i < n) out[first + i] = row[i];
  }
}

void run_steps(const unsigned* in, unsigned* out, unsigned*, int n, int steps) {
  const int tile = WIDTH - 2 * steps;
  advance<<<(n + tile - 1) / tile, THREADS>>>(in, out, n, steps);
}
