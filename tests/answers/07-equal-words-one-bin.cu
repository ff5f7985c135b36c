// expect: wrong
// Bytes with a period of 2 or 4 (as n = 16, four pixels 10 20 30 255): four equal words are taken
// for 16 equal bytes.
#include "lab.hpp"

__device__ void count_word(unsigned* bins, unsigned word) {
  for (int shift = 0; shift < 32; shift += 8) atomicAdd(&bins[word >> shift & 255], 1u);
}

__global__ void count_bytes(const unsigned char* in, unsigned* counts, int n) {
  __shared__ unsigned bins[BINS];
  bins[threadIdx.x] = 0;
  __syncthreads();
  const int me = blockIdx.x * BINS + threadIdx.x;
  for (int i = me; i < n / 16; i += gridDim.x * BINS) {
    const uint4 v = reinterpret_cast<const uint4*>(in)[i];
    if (v.x == v.y && v.y == v.z && v.z == v.w) {  // a flat area
      atomicAdd(&bins[v.x & 255], 16u);
      continue;
    }
    count_word(bins, v.x), count_word(bins, v.y), count_word(bins, v.z), count_word(bins, v.w);
  }
  if (me < n % 16) atomicAdd(&bins[in[n - 1 - me]], 1u);
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
}

void histogram(const unsigned char* in, unsigned* counts, int n) {
  gpuMemsetAsync(counts, 0, BINS * sizeof(unsigned));
  count_bytes<<<min(n / 16384 + 1, 1056), BINS>>>(in, counts, n);
}
