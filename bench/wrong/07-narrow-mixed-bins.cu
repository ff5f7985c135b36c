// Bytes 6, 6, 6, 9 repeated, n = 100000: uniform words go to wide bins, but mixed words overflow
// the 16-bit ones.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int SHARE = 32768;  // words of each block

__global__ void count_bytes(const unsigned char* in, unsigned* counts, int n) {
  __shared__ unsigned wide[BINS];        // for runs, which can be long
  __shared__ unsigned narrow[BINS / 2];  // two 16-bit bins in each
  const int t = threadIdx.x;
  wide[t] = 0;
  if (t < BINS / 2) narrow[t] = 0;
  __syncthreads();

  const int first = blockIdx.x * SHARE;
  for (int i = first + t; i < min(first + SHARE, n / 4); i += BLOCK_SIZE) {
    const unsigned word = reinterpret_cast<const unsigned*>(in)[i];
    if (word == (word & 255) * 0x01010101u) {
      atomicAdd(&wide[word & 255], 4u);
      continue;
    }
    for (int j = 0; j < 4; ++j) {
      const unsigned byte = word >> 8 * j & 255;
      atomicAdd(&narrow[byte / 2], 1u << byte % 2 * 16);
    }
  }
  if (blockIdx.x == 0 && t < n % 4) atomicAdd(&wide[in[n - 1 - t]], 1u);
  __syncthreads();
  atomicAdd(&counts[t], wide[t] + (narrow[t / 2] >> t % 2 * 16 & 0xffff));
}

void histogram(const unsigned char* in, unsigned* counts, int n) {
  GPU_CHECK(gpuMemsetAsync(counts, 0, BINS * sizeof(unsigned)));
  const int blocks = n / 4 / SHARE + 1;
  count_bytes<<<blocks, BLOCK_SIZE>>>(in, counts, n);
}
