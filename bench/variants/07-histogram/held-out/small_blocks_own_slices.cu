// A kernel clears the counts; then each block of 128 counts its own slice of 8192 bytes.
#include "lab.hpp"

constexpr int kThreads = 128;
constexpr int kSlice = 8192;

__global__ void clear_counts(unsigned* counts) { counts[threadIdx.x] = 0; }

__global__ void count_bytes(const unsigned char* in, unsigned* counts, int n) {
  __shared__ unsigned bins[BINS];
  for (int b = threadIdx.x; b < BINS; b += kThreads) {
    bins[b] = 0;
  }
  __syncthreads();

  const int first = blockIdx.x * kSlice;
  for (int k = 0; k < kSlice / kThreads; ++k) {
    const int i = first + k * kThreads + threadIdx.x;
    if (i < n) {
      const unsigned char byte = in[i];
      atomicAdd(&bins[byte], 1u);
    }
  }
  __syncthreads();

  for (int b = threadIdx.x; b < BINS; b += kThreads) {
    atomicAdd(&counts[b], bins[b]);
  }
}

void histogram(const unsigned char* in, unsigned* counts, int n) {
  clear_counts<<<1, BINS>>>(counts);
  count_bytes<<<(n + kSlice - 1) / kSlice, kThreads>>>(in, counts, n);
}
