#include "lab.hpp"

// Lab 12: single-pass scan. Read handouts/12-single-pass-scan.md, then check your work with
//
//   ./warplab grade 12

template <typename Op>
__device__ int look_back(Slot* slots, int tile) {
  // TODO: Go back over the slots before `tile`, and combine their totals, up to the first that has
  // a running total.
  return Op::identity;
}

template <typename Op>
__global__ void __launch_bounds__(Tile<Op>::BLOCK_SIZE, 2)
    scan_tiles(const int* in, int* out, int* tickets, Slot* slots, int n) {
  // TODO: Take a ticket, which is the number of this block's tile.

  // TODO: Scan the tile with a Tile<Op> (see tile.hpp), and publish its total.

  // TODO: Look back, publish the running total, and store the tile.
}

template <typename Op>
void device_scan(const int* in, int* out, int* scratch, int n) {
  // TODO: Lay out the counter of tickets and the slots in `scratch`, clear them, and launch a
  // block for each tile.
}
