// A thread loads four bytes at once, so a warp asks for a whole cache line with each load.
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

  const int thread = blockIdx.x * BLOCK_SIZE + threadIdx.x;
  for (int i = thread; i < n / 4; i += gridDim.x * BLOCK_SIZE) {
    const unsigned word = reinterpret_cast<const unsigned*>(in)[i];
    for (int shift = 0; shift < 32; shift += 8) {
      atomicAdd(&bins[word >> shift & 0xff], 1u);
    }
  }
  // Up to three bytes fill no word.
  if (thread < n % 4) {
    atomicAdd(&bins[in[n - 1 - thread]], 1u);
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
