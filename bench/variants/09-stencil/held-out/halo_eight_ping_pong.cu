// 256 threads hold 1024 cells with a halo of 8, in two shared buffers; a launch every 8 steps.
#include "lab.hpp"

constexpr int THREADS = 256;
constexpr int WIDTH = 1024;
constexpr int HALO = 8;
constexpr int TILE = WIDTH - 2 * HALO;

__global__ void advance(const unsigned* in, unsigned* out, int n, int steps) {
  __shared__ unsigned cells[2][WIDTH];
  const int first = (int)blockIdx.x * TILE - HALO;

  for (int j = threadIdx.x; j < WIDTH; j += THREADS) {
    const int i = first + j;
    cells[0][j] = (i >= 0 && i < n) ? in[i] : 0;
  }
  __syncthreads();

  int from = 0;
  for (int s = 1; s <= steps; s++) {
    for (int j = threadIdx.x; j < WIDTH; j += THREADS) {
      if (j < s || j >= WIDTH - s) continue;
      const int i = first + j;
      unsigned value = 0;
      if (i >= 0 && i < n) {
        value = next_value(cells[from][j - 1], cells[from][j], cells[from][j + 1]);
      }
      cells[1 - from][j] = value;
    }
    __syncthreads();
    from = 1 - from;
  }

  for (int j = HALO + threadIdx.x; j < WIDTH - HALO; j += THREADS) {
    if (first + j < n) out[first + j] = cells[from][j];
  }
}

void run_steps(const unsigned* in, unsigned* out, unsigned* scratch, int n, int steps) {
  const int blocks = (n + TILE - 1) / TILE;
  const unsigned* source = in;
  for (int left = (steps + HALO - 1) / HALO; left > 0; left--) {
    unsigned* target = left % 2 == 1 ? out : scratch;
    const int now = steps < HALO ? steps : HALO;
    advance<<<blocks, THREADS>>>(source, target, n, now);
    steps -= now;
    source = target;
  }
}
