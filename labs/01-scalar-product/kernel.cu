#include "lab.hpp"

// Lab 1: scalar product. Read handouts/01-scalar-product.md, then check your work with
//
//   ./warplab grade 1

constexpr int BLOCK_SIZE = 256;

__global__ void add_products(const float* a, const float* b, float* result, int n) {
  // TODO: Let each thread add up its share of the products a[i] * b[i] in a variable of its own.

  // TODO: Combine the block's partial sums in shared memory.

  // TODO: Let one thread add the block's sum to *result, with one atomicAdd.
}

void scalar_product(const float* a, const float* b, float* result, int n) {
  // TODO: Set *result to zero. It is in device memory, so use gpuMemsetAsync.

  // TODO: Choose enough blocks to keep the whole GPU busy.
  const int blocks = 1;
  add_products<<<blocks, BLOCK_SIZE>>>(a, b, result, n);
}
