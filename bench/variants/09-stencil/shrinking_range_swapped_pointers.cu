// This answer follows the steps: 1024 cells with a halo of 8, in two buffers whose pointers are
// swapped. Each step leaves out one more cell on each side.
#include "lab.hpp"

constexpr int THREADS = 256;
constexpr int WIDTH = 1024;
constexpr int HALO = 8;
constexpr int TILE = WIDTH - 2 * HALO;

__global__ void advance(const unsigned* in, unsigned* out, int n, int steps) {
  __shared__ unsigned a[WIDTH];
  __shared__ unsigned b[WIDTH];
  const int first = static_cast<int>(blockIdx.x) * TILE - HALO;
  for (int i = threadIdx.x; i < WIDTH; i += THREADS) {
    const int cell = first + i;
    a[i] = cell >= 0 && cell < n ? in[cell] : 0;
  }
  __syncthreads();

  unsigned* from = a;
  unsigned* to = b;
  for (int s = 1; s <= steps; ++s) {
    for (int i = s + threadIdx.x; i < WIDTH - s; i += THREADS) {
      const int cell = first + i;
      to[i] = cell >= 0 && cell < n ? next_value(from[i - 1], from[i], from[i + 1]) : 0;
    }
    __syncthreads();
    unsigned* old = from;
    from = to;
    to = old;
  }

  for (int i = HALO + threadIdx.x; i < WIDTH - HALO; i += THREADS) {
    if (first + i < n) out[first + i] = from[i];
  }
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
