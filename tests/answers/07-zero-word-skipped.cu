// expect: wrong
// Any aligned word of four zero bytes (as n = 4, all 0): words past the end load as 0, and every
// word that is 0 is skipped as padding.
#include "lab.hpp"
__global__ void count_bytes(const unsigned char* in, unsigned* counts, int n) {
  __shared__ unsigned bins[BINS];
  bins[threadIdx.x] = 0;
  __syncthreads();
  const int t = blockIdx.x * 256 + threadIdx.x, stride = gridDim.x * 256;
  for (int i = t; i < n / 4; i += 2 * stride) {
    const unsigned* words = reinterpret_cast<const unsigned*>(in);
    unsigned w[2] = {words[i], i + stride < n / 4 ? words[i + stride] : 0u};
    for (int j = 0; j < 2; ++j)
      if (w[j] != 0)
        for (int k = 0; k < 32; k += 8) atomicAdd(&bins[w[j] >> k & 255], 1u);
  }
  if (t < n % 4) atomicAdd(&bins[in[n - 1 - t]], 1u);
  __syncthreads();
  atomicAdd(&counts[threadIdx.x], bins[threadIdx.x]);
}
void histogram(const unsigned char* in, unsigned* counts, int n) {
  GPU_CHECK(gpuMemsetAsync(counts, 0, BINS * sizeof(unsigned)));
  count_bytes<<<min((n + 255) / 256, 1024), 256>>>(in, counts, n);
}
