// This answer counts one byte at a time in the block's own bins, with at most 1000 blocks.
#include "lab.hpp"

__global__ void count_bytes(const unsigned char* in, unsigned* counts, int n) {
  __shared__ unsigned bins[BINS];
  for (int b = threadIdx.x; b < BINS; b += blockDim.x) {
    bins[b] = 0;
  }
  __syncthreads();

  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    atomicAdd(&bins[in[i]], 1u);
  }
  __syncthreads();

  for (int b = threadIdx.x; b < BINS; b += blockDim.x) {
    atomicAdd(&counts[b], bins[b]);
  }
}

void histogram(const unsigned char* in, unsigned* counts, int n) {
  gpuMemsetAsync(counts, 0, BINS * sizeof(unsigned));
  const int blocks = min((n + 255) / 256, 1000);
  count_bytes<<<blocks, 256>>>(in, counts, n);
}
