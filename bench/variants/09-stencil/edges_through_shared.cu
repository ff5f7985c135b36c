// Threads hold a uint4 of cells, and pass only its two edges through shared memory.
#include "lab.hpp"

constexpr int THREADS = 256;
constexpr int HALO = 20;
constexpr int TILE = 4 * THREADS - 2 * HALO;

__global__ void advance(const unsigned* in, unsigned* out, int n, int steps) {
  __shared__ unsigned firsts[2][THREADS], lasts[2][THREADS];
  const int t = threadIdx.x;
  const int i = (int)blockIdx.x * TILE - HALO + 4 * t;
  const int present = i < 0 ? 0 : n - i;  // how many of the four lie in the row, if under 4
  uint4 v = make_uint4(0, 0, 0, 0);
  if (present >= 4) {
    v = *reinterpret_cast<const uint4*>(in + i);
  } else {
    if (present > 0) v.x = in[i];
    if (present > 1) v.y = in[i + 1];
    if (present > 2) v.z = in[i + 2];
  }
  for (int s = 0; s < steps; ++s) {
    firsts[s & 1][t] = v.x;
    lasts[s & 1][t] = v.w;
    __syncthreads();
    const unsigned left = lasts[s & 1][max(t - 1, 0)];
    const unsigned right = firsts[s & 1][min(t + 1, THREADS - 1)];
    v = make_uint4(
        present > 0 ? next_value(left, v.x, v.y) : 0, present > 1 ? next_value(v.x, v.y, v.z) : 0,
        present > 2 ? next_value(v.y, v.z, v.w) : 0, present > 3 ? next_value(v.z, v.w, right) : 0);
  }
  if (4 * t < HALO || 4 * t >= HALO + TILE) return;
  if (present >= 4) {
    *reinterpret_cast<uint4*>(out + i) = v;
  } else {
    if (present > 0) out[i] = v.x;
    if (present > 1) out[i + 1] = v.y;
    if (present > 2) out[i + 2] = v.z;
  }
}

void run_steps(const unsigned* in, unsigned* out, unsigned* scratch, int n, int steps) {
  const int blocks = (n + TILE - 1) / TILE;
  if (steps <= HALO) {
    advance<<<blocks, THREADS>>>(in, out, n, steps);
  } else {
    advance<<<blocks, THREADS>>>(in, scratch, n, HALO);
    advance<<<blocks, THREADS>>>(scratch, out, n, steps - HALO);
  }
}
