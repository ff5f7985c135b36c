// Every step goes over the whole width, in a loop of constant length.
// also: BLOCK_SIZE=128 HALO=5
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int HALO = 16;
constexpr int WIDTH = 4 * BLOCK_SIZE;   // the cells that a block holds
constexpr int TILE = WIDTH - 2 * HALO;  // those that it stores

__device__ bool is_inside(int i, int n) { return i >= 0 && i < n; }

// Takes at most HALO steps.
__global__ void advance(const unsigned* in, unsigned* out, int n, int steps) {
  __shared__ unsigned cells[2][WIDTH];
  const int first = blockIdx.x * TILE - HALO;  // the place in the row of cells[...][0]

  for (int j = threadIdx.x; j < WIDTH; j += BLOCK_SIZE) {
    cells[0][j] = is_inside(first + j, n) ? in[first + j] : 0;
  }
  __syncthreads();

  for (int step = 1; step <= steps; ++step) {
    const unsigned* old = cells[(step - 1) % 2];
    for (int offset = 0; offset < WIDTH; offset += BLOCK_SIZE) {
      const int j = offset + threadIdx.x;
      if (j < step || j >= WIDTH - step) continue;
      const unsigned value = next_value(old[j - 1], old[j], old[j + 1]);
      cells[step % 2][j] = is_inside(first + j, n) ? value : 0;
    }
    // The next step reads what this one wrote, and overwrites what this one read.
    __syncthreads();
  }

  for (int j = HALO + threadIdx.x; j < HALO + TILE && first + j < n; j += BLOCK_SIZE) {
    out[first + j] = cells[steps % 2][j];
  }
}

void run_steps(const unsigned* in, unsigned* out, unsigned* scratch, int n, int steps) {
  // The launches write to the two buffers in turn, and the last one writes to `out`.
  const unsigned* from = in;
  for (int left = (steps + HALO - 1) / HALO; left > 0; --left) {
    unsigned* to = left % 2 == 1 ? out : scratch;
    advance<<<(n + TILE - 1) / TILE, BLOCK_SIZE>>>(from, to, n, min(steps, HALO));
    steps -= HALO;
    from = to;
  }
}
