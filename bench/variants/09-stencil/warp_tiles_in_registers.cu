// Each warp has a tile of its own in registers, with eight neighbouring cells a lane. The lanes
// trade their edge cells with shuffles, so there is no shared memory and no barrier.
#include "lab.hpp"

constexpr int THREADS = 128;
constexpr int WARPS = THREADS / WARP_SIZE;
constexpr int CELLS = 8;
constexpr int HALO = 16;
constexpr int TILE = WARP_SIZE * CELLS - 2 * HALO;

__global__ void advance(const unsigned* in, unsigned* out, int n, int steps) {
  const int lane = threadIdx.x % WARP_SIZE;
  const int warp = blockIdx.x * WARPS + threadIdx.x / WARP_SIZE;
  const int first = warp * TILE - HALO + lane * CELLS;
  auto inside = [=](int k) { return first + k >= 0 && first + k < n; };

  unsigned cells[CELLS];
  for (int k = 0; k < CELLS; ++k) cells[k] = inside(k) ? in[first + k] : 0;

  for (int s = 0; s < steps; ++s) {
    unsigned left = __shfl_up_sync(FULL_MASK, cells[CELLS - 1], 1);
    const unsigned beyond = __shfl_down_sync(FULL_MASK, cells[0], 1);
#pragma unroll
    for (int k = 0; k < CELLS; ++k) {
      const unsigned centre = cells[k];
      const unsigned right = k + 1 < CELLS ? cells[k + 1] : beyond;
      cells[k] = inside(k) ? next_value(left, centre, right) : 0;
      left = centre;
    }
  }

  if (lane < HALO / CELLS || lane >= WARP_SIZE - HALO / CELLS) return;
  for (int k = 0; k < CELLS; ++k) {
    if (inside(k)) out[first + k] = cells[k];
  }
}

void run_steps(const unsigned* in, unsigned* out, unsigned* scratch, int n, int steps) {
  const int blocks = (n + WARPS * TILE - 1) / (WARPS * TILE);
  for (int launches = (steps + HALO - 1) / HALO; launches > 0; --launches) {
    unsigned* target = launches % 2 == 1 ? out : scratch;
    advance<<<blocks, THREADS>>>(in, target, n, min(steps, HALO));
    in = target;
    steps -= HALO;
  }
}
