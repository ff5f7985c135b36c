// The baseline to beat: one atomic on global memory for each byte. It is right, but all the threads
// of the device queue for the same few cache lines.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;

__global__ void count_bytes(const unsigned char* in, unsigned* counts, int n) {
  const int i = blockIdx.x * BLOCK_SIZE + threadIdx.x;
  if (i < n) {
    atomicAdd(&counts[in[i]], 1u);
  }
}

void histogram(const unsigned char* in, unsigned* counts, int n) {
  GPU_CHECK(gpuMemsetAsync(counts, 0, BINS * sizeof(unsigned)));
  count_bytes<<<(n + BLOCK_SIZE - 1) / BLOCK_SIZE, BLOCK_SIZE>>>(in, counts, n);
}
