// The baseline: each element claims its own place. It is right, but all the threads queue for the
// count.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;

__global__ void compact(const int* in, int* out, int* count, int n) {
  const int i = blockIdx.x * BLOCK_SIZE + threadIdx.x;
  if (i < n && in[i] > 0) {
    out[atomicAdd(count, 1)] = in[i];
  }
}

void keep_positive(const int* in, int* out, int* count, int n) {
  compact<<<(n + BLOCK_SIZE - 1) / BLOCK_SIZE, BLOCK_SIZE>>>(in, out, count, n);
}
