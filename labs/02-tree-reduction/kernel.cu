#include "lab.hpp"

// Lab 2: tree reduction. Read handouts/02-tree-reduction.md, then check your work with
//
//   ./warplab grade 2

__global__ void block_sums(const float* in, float* out, int n) {
  // TODO: Declare BLOCK_SIZE floats of shared memory, and let each thread fill one of them from
  // `in`. Mind the last block, where some threads have no element.

  // TODO: Halve the number of values, level by level, until one is left. Keep the threads that
  // still work next to each other, and put a barrier between the levels.

  // TODO: Let one thread write the sum to out[blockIdx.x].
}
