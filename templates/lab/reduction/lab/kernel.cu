#include "lab.hpp"

// Read handouts/@id@.md, then check your work with
//
//   ./warplab grade @number@

constexpr int BLOCK_SIZE = 256;

__global__ void add_neighbours(const float* in, float* result, int n) {
  // TODO: Sum the block's products, and let one thread add that sum to *result.
}

void correlate(const float* in, float* result, int n) {
  // TODO: Set *result to zero, and choose enough blocks.
  const int blocks = 1;
  add_neighbours<<<blocks, BLOCK_SIZE>>>(in, result, n);
}
