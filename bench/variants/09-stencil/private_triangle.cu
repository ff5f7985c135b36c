// Each thread loads its eight cells with their halo, and takes four steps in registers.
#include "lab.hpp"

constexpr int THREADS = 128;
constexpr int CELLS = 8;

template <int STEPS>
__global__ void advance(const unsigned* __restrict__ in, unsigned* __restrict__ out, int n) {
  constexpr int WIDTH = CELLS + 2 * STEPS;
  const int first = (blockIdx.x * THREADS + threadIdx.x) * CELLS;
  const int origin = first - STEPS;
  if (first >= n) return;
  unsigned c[WIDTH];
#pragma unroll
  for (int j = 0; j < WIDTH; ++j) c[j] = origin + j >= 0 && origin + j < n ? in[origin + j] : 0;
    // Each step moves the cells down by one place in c.
#pragma unroll
  for (int s = 1; s <= STEPS; ++s) {
#pragma unroll
    for (int j = 0; j < WIDTH - 2 * s; ++j) {
      const int i = origin + s + j;
      c[j] = i >= 0 && i < n ? next_value(c[j], c[j + 1], c[j + 2]) : 0;
    }
  }
#pragma unroll
  for (int j = 0; j < CELLS; ++j) {
    if (first + j < n) out[first + j] = c[j];
  }
}

void run_steps(const unsigned* in, unsigned* out, unsigned* scratch, int n, int steps) {
  const int blocks = (n + THREADS * CELLS - 1) / (THREADS * CELLS);
  const int singles = steps % 4;
  for (int left = steps / 4 + singles; left > 0; --left) {
    unsigned* to = left % 2 ? out : scratch;
    if (left > singles) {
      advance<4><<<blocks, THREADS>>>(in, to, n);
    } else {
      advance<1><<<blocks, THREADS>>>(in, to, n);
    }
    in = to;
  }
}
