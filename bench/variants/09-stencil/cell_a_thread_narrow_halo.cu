// Each of 512 threads has a single cell, which it keeps in a register. The halo is only 4 wide, so
// 16 steps take all four launches that the rule allows.
#include "lab.hpp"

constexpr int THREADS = 512;
constexpr int HALO = 4;
constexpr int TILE = THREADS - 2 * HALO;

__global__ void advance(const unsigned* in, unsigned* out, int n, int steps) {
  __shared__ unsigned row[2][THREADS];
  const int t = threadIdx.x;
  const int cell = static_cast<int>(blockIdx.x) * TILE - HALO + t;
  const bool inside = cell >= 0 && cell < n;
  unsigned value = inside ? in[cell] : 0;

  for (int s = 0; s < steps; ++s) {
    row[s % 2][t] = value;
    __syncthreads();
    if (inside && t > 0 && t < THREADS - 1) {
      value = next_value(row[s % 2][t - 1], value, row[s % 2][t + 1]);
    }
  }

  if (inside && t >= HALO && t < THREADS - HALO) out[cell] = value;
}

void run_steps(const unsigned* in, unsigned* out, unsigned* scratch, int n, int steps) {
  const int blocks = (n + TILE - 1) / TILE;
  for (int launches = (steps + HALO - 1) / HALO; launches > 0; --launches) {
    unsigned* target = launches % 2 == 1 ? out : scratch;
    advance<<<blocks, THREADS>>>(in, target, n, min(steps, HALO));
    in = target;
    steps -= HALO;
  }
}
