// expect: shared-race
// A fast warp merges its bins while a slow one still counts in them.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int MAX_BLOCKS = 1024;  // enough to fill a GPU; each further block has bins to merge

__global__ void count_bytes(const unsigned char* in, unsigned* counts, int n) {
  __shared__ unsigned bins[BINS];
  for (int bin = threadIdx.x; bin < BINS; bin += BLOCK_SIZE) {
    bins[bin] = 0;
  }
  // Any thread may count in any bin, so all must be clear first.
  __syncthreads();

  for (int i = blockIdx.x * BLOCK_SIZE + threadIdx.x; i < n; i += gridDim.x * BLOCK_SIZE) {
    atomicAdd(&bins[in[i]], 1u);
  }

  for (int bin = threadIdx.x; bin < BINS; bin += BLOCK_SIZE) {
    atomicAdd(&counts[bin], bins[bin]);
  }
}

void histogram(const unsigned char* in, unsigned* counts, int n) {
  GPU_CHECK(gpuMemsetAsync(counts, 0, BINS * sizeof(unsigned)));
  const int blocks = min((n + BLOCK_SIZE - 1) / BLOCK_SIZE, MAX_BLOCKS);
  count_bytes<<<blocks, BLOCK_SIZE>>>(in, counts, n);
}
