// Each warp keeps a tile in registers, eight cells a lane, and trades edge cells by shuffles.
#include "lab.hpp"

constexpr int CELLS = 8;
constexpr int HALO = 16;
constexpr int TILE = CELLS * WARP_SIZE - 2 * HALO;
constexpr int THREADS = 128;

__global__ void advance(const unsigned* __restrict__ in, unsigned* __restrict__ out, int n,
                        int steps) {
  const int lane = threadIdx.x % WARP_SIZE;
  const int warp = (blockIdx.x * THREADS + threadIdx.x) / WARP_SIZE;
  const int first = warp * TILE - HALO + lane * CELLS;
  const bool whole = first >= 0 && first + CELLS <= n;

  unsigned v[CELLS];
  if (whole) {
    const uint4 a = *reinterpret_cast<const uint4*>(in + first);
    const uint4 b = *reinterpret_cast<const uint4*>(in + first + 4);
    v[0] = a.x, v[1] = a.y, v[2] = a.z, v[3] = a.w;
    v[4] = b.x, v[5] = b.y, v[6] = b.z, v[7] = b.w;
  } else {
#pragma unroll
    for (int k = 0; k < CELLS; ++k) v[k] = first + k >= 0 && first + k < n ? in[first + k] : 0u;
  }

  for (int s = 0; s < steps; ++s) {
    // The outer lanes get their own values back, which spoils only the halo.
    unsigned left = __shfl_up_sync(FULL_MASK, v[CELLS - 1], 1);
    const unsigned after = __shfl_down_sync(FULL_MASK, v[0], 1);
#pragma unroll
    for (int k = 0; k < CELLS; ++k) {
      const unsigned centre = v[k];
      v[k] = next_value(left, centre, k + 1 < CELLS ? v[k + 1] : after);
      left = centre;
    }
    if (!whole) {
#pragma unroll
      for (int k = 0; k < CELLS; ++k) {
        if (first + k < 0 || first + k >= n) v[k] = 0;
      }
    }
  }

  if (lane < HALO / CELLS || lane >= WARP_SIZE - HALO / CELLS) return;
  if (whole) {
    *reinterpret_cast<uint4*>(out + first) = make_uint4(v[0], v[1], v[2], v[3]);
    *reinterpret_cast<uint4*>(out + first + 4) = make_uint4(v[4], v[5], v[6], v[7]);
  } else {
#pragma unroll
    for (int k = 0; k < CELLS; ++k) {
      if (first + k < n) out[first + k] = v[k];
    }
  }
}

void run_steps(const unsigned* in, unsigned* out, unsigned* scratch, int n, int steps) {
  constexpr int PER_BLOCK = TILE * (THREADS / WARP_SIZE);
  const int blocks = (n + PER_BLOCK - 1) / PER_BLOCK;
  while (steps > 0) {
    const int launches_left = (steps + HALO - 1) / HALO;
    unsigned* to = launches_left & 1 ? out : scratch;
    advance<<<blocks, THREADS>>>(in, to, n, steps < HALO ? steps : HALO);
    in = to;
    steps -= HALO;
  }
}
