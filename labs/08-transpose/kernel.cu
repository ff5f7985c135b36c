#include "lab.hpp"

// Lab 8: transpose. Read handouts/08-transpose.md, then check your work with
//
//   ./warplab grade 8

__global__ void transpose_tiles(const float* in, float* out, int rows, int columns) {
  // TODO: Copy this block's tile of `in` to shared memory, along the rows of `in`.

  // TODO: Copy it from there to `out`, along the rows of `out`.
}

void transpose(const float* in, float* out, int rows, int columns) {
  // TODO: Launch a block for each tile.
}
