// Each block of 128 threads counts its own chunk of 16 KiB, four bytes to a load. The grid grows
// with the input, and the merge skips empty bins.
#include "lab.hpp"

constexpr int THREADS = 128;
constexpr int CHUNK = 16384;

__global__ void count_bytes(const unsigned char* in, unsigned* counts, int n) {
  __shared__ unsigned bins[BINS];
  for (int b = threadIdx.x; b < BINS; b += THREADS) bins[b] = 0;
  __syncthreads();

  const unsigned char* chunk = in + blockIdx.x * CHUNK;
  const int length = min(CHUNK, n - static_cast<int>(blockIdx.x) * CHUNK);
  const unsigned* words = reinterpret_cast<const unsigned*>(chunk);
  for (int w = threadIdx.x; w < length / 4; w += THREADS) {
    const unsigned word = words[w];
    atomicAdd(&bins[word & 255], 1u);
    atomicAdd(&bins[(word >> 8) & 255], 1u);
    atomicAdd(&bins[(word >> 16) & 255], 1u);
    atomicAdd(&bins[word >> 24], 1u);
  }
  if (threadIdx.x == 0) {
    for (int i = length / 4 * 4; i < length; ++i) atomicAdd(&bins[chunk[i]], 1u);
  }
  __syncthreads();

  for (int b = threadIdx.x; b < BINS; b += THREADS) {
    if (bins[b] != 0) atomicAdd(&counts[b], bins[b]);
  }
}

void histogram(const unsigned char* in, unsigned* counts, int n) {
  gpuMemsetAsync(counts, 0, BINS * sizeof(unsigned));
  count_bytes<<<(n + CHUNK - 1) / CHUNK, THREADS>>>(in, counts, n);
}
