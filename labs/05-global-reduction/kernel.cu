#include "lab.hpp"

// Lab 5: global reduction. Read handouts/05-global-reduction.md, then check your work with
//
//   ./warplab grade 5

constexpr int BLOCK_SIZE = 256;

// Sets out[b] to the sum of block b's share of the n elements.
__global__ void partial_sums(const float* in, float* out, int n) {
  // TODO: Let each thread add up its share of the elements, as in lab 1.

  // TODO: Sum over the block, as in lab 3, and let one thread write out[blockIdx.x].
}

void global_sum(const float* in, float* result, float* scratch, int n) {
  // TODO: Choose enough blocks to keep the whole GPU busy.
  const int blocks = 1;
  partial_sums<<<blocks, BLOCK_SIZE>>>(in, scratch, n);

  // TODO: Launch again, to sum the partial sums into *result.
}
