// Cells in registers, with other shapes.
// also: CELLS=8 HALO=16
// also: CELLS=1 HALO=16
#include "lab.hpp"

constexpr int BLOCK_SIZE = 128;
constexpr int CELLS = 4;  // of a thread
constexpr int HALO = 8;
constexpr int TILE = CELLS * BLOCK_SIZE - 2 * HALO;

__device__ bool is_inside(int i, int n) { return i >= 0 && i < n; }

__global__ void advance(const unsigned* in, unsigned* out, int n, int steps) {
  __shared__ unsigned firsts[BLOCK_SIZE];
  __shared__ unsigned lasts[BLOCK_SIZE];
  const int thread = threadIdx.x;
  const int start = blockIdx.x * TILE;
  const int first = start - HALO + thread * CELLS;

  unsigned cells[CELLS];
  for (int k = 0; k < CELLS; ++k) {
    cells[k] = is_inside(first + k, n) ? in[first + k] : 0;
  }

  for (int step = 0; step < steps; ++step) {
    firsts[thread] = cells[0];
    lasts[thread] = cells[CELLS - 1];
    __syncthreads();
    unsigned left = thread > 0 ? lasts[thread - 1] : 0;
    const unsigned beyond = thread + 1 < BLOCK_SIZE ? firsts[thread + 1] : 0;
    __syncthreads();

    for (int k = 0; k < CELLS; ++k) {
      const unsigned value = next_value(left, cells[k], k + 1 < CELLS ? cells[k + 1] : beyond);
      left = cells[k];
      cells[k] = is_inside(first + k, n) ? value : 0;
    }
  }

  for (int k = 0; k < CELLS; ++k) {
    if (is_inside(first + k - start, TILE) && first + k < n) out[first + k] = cells[k];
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
