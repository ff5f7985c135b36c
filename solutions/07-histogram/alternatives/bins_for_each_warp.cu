// Each warp has bins of its own, so that warps never queue for each other. Clearing then needs only
// a warp barrier. The merge reads every warp's bins, and still needs the block's.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int MAX_BLOCKS = 1024;
constexpr int WARPS = BLOCK_SIZE / WARP_SIZE;

__global__ void count_bytes(const unsigned char* in, unsigned* counts, int n) {
  __shared__ unsigned bins[WARPS][BINS];
  unsigned* own = bins[threadIdx.x / WARP_SIZE];
  for (int bin = threadIdx.x % WARP_SIZE; bin < BINS; bin += WARP_SIZE) {
    own[bin] = 0;
  }
  __syncwarp();

  for (int i = blockIdx.x * BLOCK_SIZE + threadIdx.x; i < n; i += gridDim.x * BLOCK_SIZE) {
    atomicAdd(&own[in[i]], 1u);
  }
  __syncthreads();

  for (int bin = threadIdx.x; bin < BINS; bin += BLOCK_SIZE) {
    unsigned count = 0;
    for (int warp = 0; warp < WARPS; ++warp) {
      count += bins[warp][bin];
    }
    atomicAdd(&counts[bin], count);
  }
}

void histogram(const unsigned char* in, unsigned* counts, int n) {
  GPU_CHECK(gpuMemsetAsync(counts, 0, BINS * sizeof(unsigned)));
  const int blocks = min((n + BLOCK_SIZE - 1) / BLOCK_SIZE, MAX_BLOCKS);
  count_bytes<<<blocks, BLOCK_SIZE>>>(in, counts, n);
}
