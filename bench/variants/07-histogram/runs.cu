// Each block counts a run of consecutive bytes.
// also: RUN=4096
// also: BLOCK_SIZE=128 RUN=200000
#include "lab.hpp"

constexpr int BLOCK_SIZE = 512;
constexpr int RUN = 32768;

__global__ void count_bytes(const unsigned char* in, unsigned* counts, int n) {
  __shared__ unsigned bins[BINS];
  for (int bin = threadIdx.x; bin < BINS; bin += BLOCK_SIZE) {
    bins[bin] = 0;
  }
  // Any thread may count in any bin, so all must be clear first.
  __syncthreads();

  const int end = min(n, static_cast<int>(blockIdx.x + 1) * RUN);
  for (int i = blockIdx.x * RUN + threadIdx.x; i < end; i += BLOCK_SIZE) {
    atomicAdd(&bins[in[i]], 1u);
  }
  // A bin is complete only when every thread has finished counting.
  __syncthreads();

  for (int bin = threadIdx.x; bin < BINS; bin += BLOCK_SIZE) {
    atomicAdd(&counts[bin], bins[bin]);
  }
}

void histogram(const unsigned char* in, unsigned* counts, int n) {
  GPU_CHECK(gpuMemsetAsync(counts, 0, BINS * sizeof(unsigned)));
  const int blocks = (n + RUN - 1) / RUN;
  count_bytes<<<blocks, BLOCK_SIZE>>>(in, counts, n);
}
