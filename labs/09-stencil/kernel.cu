#include "lab.hpp"

// Lab 9: stencil. Read handouts/09-stencil.md, then check your work with
//
//   ./warplab grade 9

__global__ void advance(const unsigned* in, unsigned* out, int n, int steps) {
  // TODO: Load this block's tile, with a halo on each side, into shared memory.

  // TODO: Take the steps there, from one buffer to the other.

  // TODO: Store the tile, without its halo.
}

void run_steps(const unsigned* in, unsigned* out, unsigned* scratch, int n, int steps) {
  // TODO: Launch `advance` as often as the halo makes necessary, so that the last launch writes
  // to `out`.
}
