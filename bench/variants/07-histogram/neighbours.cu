// Each thread counts a few neighbouring bytes at a time.
// also: BYTES=16 MAX_BLOCKS=528
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int MAX_BLOCKS = 2048;
constexpr int BYTES = 4;

__global__ void count_bytes(const unsigned char* in, unsigned* counts, int n) {
  __shared__ unsigned bins[BINS];
  for (int bin = threadIdx.x; bin < BINS; bin += BLOCK_SIZE) {
    bins[bin] = 0;
  }
  // Any thread may count in any bin, so all must be clear first.
  __syncthreads();

  const int stride = gridDim.x * BLOCK_SIZE * BYTES;
  for (int i = (blockIdx.x * BLOCK_SIZE + threadIdx.x) * BYTES; i < n; i += stride) {
    for (int k = 0; k < BYTES; ++k) {
      if (i + k < n) atomicAdd(&bins[in[i + k]], 1u);
    }
  }
  // A bin is complete only when every thread has finished counting.
  __syncthreads();

  for (int bin = threadIdx.x; bin < BINS; bin += BLOCK_SIZE) {
    atomicAdd(&counts[bin], bins[bin]);
  }
}

void histogram(const unsigned char* in, unsigned* counts, int n) {
  GPU_CHECK(gpuMemsetAsync(counts, 0, BINS * sizeof(unsigned)));
  const int blocks = min((n + BLOCK_SIZE - 1) / BLOCK_SIZE, MAX_BLOCKS);
  count_bytes<<<blocks, BLOCK_SIZE>>>(in, counts, n);
}
