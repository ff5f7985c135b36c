// Small blocks of 64 threads walk through the input two bytes at a time.
#include "lab.hpp"

constexpr int THREADS = 64;

__global__ void clear(unsigned* counts) { counts[threadIdx.x] = 0; }

__global__ void count_pairs(const unsigned char* in, unsigned* counts, int n) {
  __shared__ unsigned bins[BINS];
  for (int b = threadIdx.x; b < BINS; b += THREADS) bins[b] = 0;
  __syncthreads();
  for (int i = 2 * (blockIdx.x * THREADS + threadIdx.x); i < n; i += 2 * gridDim.x * THREADS) {
    if (i + 1 < n) {
      const unsigned pair = *reinterpret_cast<const unsigned short*>(in + i);
      atomicAdd(&bins[pair % 256], 1u);
      atomicAdd(&bins[pair / 256], 1u);
    } else {
      atomicAdd(&bins[in[i]], 1u);
    }
  }
  __syncthreads();
  for (int b = threadIdx.x; b < BINS; b += THREADS) atomicAdd(&counts[b], bins[b]);
}

void histogram(const unsigned char* in, unsigned* counts, int n) {
  clear<<<1, BINS>>>(counts);
  const int wanted = n / 8192 + 1;
  count_pairs<<<(wanted < 4096 ? wanted : 4096), THREADS>>>(in, counts, n);
}
