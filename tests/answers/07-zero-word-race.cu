// expect: wrong
// Two words of four zero bytes in one block (as n = 8, all 0; any black picture): the short cut
// does bins[0] += 4 without an atomic.
#include "lab.hpp"
__global__ void count_bytes(const unsigned char* in, unsigned* counts, int n) {
  __shared__ unsigned bins[BINS];
  bins[threadIdx.x] = 0;
  __syncthreads();
  const int t = blockIdx.x * 256 + threadIdx.x;
  for (int i = t; i < n / 4; i += gridDim.x * 256) {
    unsigned w = reinterpret_cast<const unsigned*>(in)[i];
    if (w == 0) {
      bins[0] += 4;
      continue;
    }
    for (int k = 0; k < 32; k += 8) atomicAdd(&bins[w >> k & 255], 1u);
  }
  if (t < n % 4) atomicAdd(&bins[in[n - 1 - t]], 1u);
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
}
void histogram(const unsigned char* in, unsigned* counts, int n) {
  GPU_CHECK(gpuMemsetAsync(counts, 0, BINS * sizeof(unsigned)));
  count_bytes<<<min((n + 255) / 256, 1024), 256>>>(in, counts, n);
}
