#include "lab.hpp"

// Lab 11: compaction. Read handouts/11-compaction.md, then check your work with
//
//   ./warplab grade 11

__global__ void keep_small(const int* in, int* out, int* count, int n, int limit) {
  // TODO: Let each warp vote on its elements, and count those that it keeps.

  // TODO: Let one thread reserve room in `out` for the whole block, with one atomic.

  // TODO: Let each thread work out the places of its own elements, and store them.
}

void compact(const int* in, int* out, int* count, int n, int limit) {
  // TODO: Clear *count, and launch keep_small.
}
