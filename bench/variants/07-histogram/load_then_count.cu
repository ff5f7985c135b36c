// Each thread loads eight 64-bit words into registers before it counts any of them.
#include "lab.hpp"

constexpr int THREADS = 256;
constexpr int WORDS = 8;
constexpr int CHUNK = THREADS * WORDS * 8;

__global__ void count_bytes(const unsigned char* in, unsigned* counts, int n) {
  __shared__ unsigned bins[BINS];
  const int t = threadIdx.x;
  const int begin = blockIdx.x * CHUNK;
  bins[t] = 0;
  __syncthreads();

  if (n - begin >= CHUNK) {
    const auto* source = reinterpret_cast<const unsigned long long*>(in + begin);
    unsigned long long words[WORDS];
#pragma unroll
    for (int k = 0; k < WORDS; ++k) words[k] = source[k * THREADS + t];
#pragma unroll
    for (int k = 0; k < WORDS; ++k) {
#pragma unroll
      for (int b = 0; b < 8; ++b) atomicAdd(&bins[words[k] >> 8 * b & 255], 1u);
    }
  } else {
    for (int i = begin + t; i < n; i += THREADS) atomicAdd(&bins[in[i]], 1u);
  }
  __syncthreads();
  atomicAdd(&counts[t], bins[t]);
}

void histogram(const unsigned char* in, unsigned* counts, int n) {
  GPU_CHECK(gpuMemsetAsync(counts, 0, BINS * sizeof(unsigned)));
  count_bytes<<<(n + CHUNK - 1) / CHUNK, THREADS>>>(in, counts, n);
}
