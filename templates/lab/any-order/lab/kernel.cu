#include "lab.hpp"

// Read handouts/@id@.md, then check your work with
//
//   ./warplab grade @number@

constexpr int BLOCK_SIZE = 256;

__global__ void compact(const int* in, int* out, int* count, int n) {
  // TODO: Count the block's positive elements, and claim places for all of them with one atomic.
}

void keep_positive(const int* in, int* out, int* count, int n) {
  // TODO: Choose enough blocks.
  compact<<<1, BLOCK_SIZE>>>(in, out, count, n);
}
