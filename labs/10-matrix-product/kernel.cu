#include "lab.hpp"

// Lab 10: matrix product. Read handouts/10-matrix-product.md, then check your work with
//
//   ./warplab grade 10

__global__ void multiply_tiles(const float* a, const float* b, float* c, int rows, int columns,
                               int depth) {
  // TODO: Walk along the depth. In each round, load a slice of a and a slice of b into shared
  // memory, and add their product to this thread's sums.

  // TODO: Store the sums.
}

void multiply(const float* a, const float* b, float* c, int rows, int columns, int depth) {
  // TODO: Launch a block for each tile of c.
}
