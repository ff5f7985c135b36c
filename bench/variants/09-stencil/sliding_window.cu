// Each thread slides a window of three over its nine neighbouring cells in shared memory.
#include "lab.hpp"

constexpr int THREADS = 128;
constexpr int EACH = 9;  // odd, to avoid bank conflicts
constexpr int WIDTH = THREADS * EACH;
constexpr int HALO = 16;
constexpr int TILE = WIDTH - 2 * HALO;

__global__ void advance(const unsigned* in, unsigned* out, int n, int steps) {
  __shared__ unsigned row[WIDTH];
  const int t = threadIdx.x;
  const int origin = (int)blockIdx.x * TILE - HALO;
  for (int k = 0; k < EACH; ++k) {
    const int j = k * THREADS + t;
    row[j] = origin + j >= 0 && origin + j < n ? in[origin + j] : 0;
  }
  __syncthreads();
  const int mine = t * EACH;
  for (int s = 0; s < steps; ++s) {
    unsigned left = t > 0 ? row[mine - 1] : 0;
    const unsigned beyond = t < THREADS - 1 ? row[mine + EACH] : 0;
    __syncthreads();
    unsigned centre = row[mine];
#pragma unroll
    for (int k = 0; k < EACH; ++k) {
      const unsigned right = k < EACH - 1 ? row[mine + k + 1] : beyond;
      const int i = origin + mine + k;
      row[mine + k] = i >= 0 && i < n ? next_value(left, centre, right) : 0;
      left = centre;
      centre = right;
    }
    __syncthreads();
  }
  for (int j = HALO + t; j < HALO + TILE; j += THREADS) {
    if (origin + j < n) out[origin + j] = row[j];
  }
}

void run_steps(const unsigned* in, unsigned* out, unsigned* scratch, int n, int steps) {
  bool to_out = (steps + HALO - 1) / HALO % 2 == 1;
  for (; steps > 0; steps -= HALO) {
    unsigned* to = to_out ? out : scratch;
    advance<<<(n + TILE - 1) / TILE, THREADS>>>(in, to, n, steps < HALO ? steps : HALO);
    in = to;
    to_out = !to_out;
  }
}
