// Blocks of 512 read four bytes as one unsigned, and take them apart with shifts.
#include "lab.hpp"

constexpr int BLOCK = 512;

__global__ void count_bytes(const unsigned char* in, unsigned* counts, int n) {
  __shared__ unsigned hist[BINS];
  if (threadIdx.x < BINS) hist[threadIdx.x] = 0;
  __syncthreads();

  const unsigned* words = (const unsigned*)in;
  int nWords = n / 4;
  for (int i = blockIdx.x * BLOCK + threadIdx.x; i < nWords; i += gridDim.x * BLOCK) {
    unsigned w = words[i];
    atomicAdd(&hist[w & 0xff], 1);
    atomicAdd(&hist[(w >> 8) & 0xff], 1);
    atomicAdd(&hist[(w >> 16) & 0xff], 1);
    atomicAdd(&hist[w >> 24], 1);
  }
  // the leftover bytes
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    for (int i = nWords * 4; i < n; i++) atomicAdd(&hist[in[i]], 1);
  }
  __syncthreads();

  if (threadIdx.x < BINS && hist[threadIdx.x] > 0) {
    atomicAdd(&counts[threadIdx.x], hist[threadIdx.x]);
  }
}

void histogram(const unsigned char* in, unsigned* counts, int n) {
  gpuMemsetAsync(counts, 0, BINS * sizeof(unsigned));
  int grid = n / (4 * BLOCK) + 1;
  if (grid > 500) grid = 500;
  count_bytes<<<grid, BLOCK>>>(in, counts, n);
}
