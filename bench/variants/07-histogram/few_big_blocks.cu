// At most 64 blocks of 1024 threads each count one long slice, byte by byte.
#include "lab.hpp"

__global__ void count_slice(const unsigned char* in, unsigned* counts, int n, int slice) {
  __shared__ unsigned bins[BINS];
  const int t = threadIdx.x;
  if (t < BINS) bins[t] = 0;
  __syncthreads();
  const int begin = blockIdx.x * slice;
  const int end = min(n, begin + slice);
  for (int i = begin + t; i < end; i += blockDim.x) atomicAdd(&bins[in[i]], 1u);
  __syncthreads();
  if (t < BINS && bins[t] != 0) atomicAdd(&counts[t], bins[t]);
}

void histogram(const unsigned char* in, unsigned* counts, int n) {
  GPU_CHECK(gpuMemsetAsync(counts, 0, BINS * sizeof(unsigned)));
  const int slice = (n + 65535) / 65536 * 1024;
  count_slice<<<(n + slice - 1) / slice, 1024>>>(in, counts, n, slice);
}
