#include "lab.hpp"

// Lab 7: histogram. Read handouts/07-histogram.md, then check your work with
//
//   ./warplab grade 7

__global__ void count_bytes(const unsigned char* in, unsigned* counts, int n) {
  // TODO: Give the block bins of its own in shared memory, and clear them.

  // TODO: Count this block's share of the input in them.

  // TODO: Add them to `counts`.
}

void histogram(const unsigned char* in, unsigned* counts, int n) {
  // TODO: Clear `counts`, and launch count_bytes.
}
