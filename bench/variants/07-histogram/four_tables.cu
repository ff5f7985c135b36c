// The four bytes of each uchar4 go to four separate tables, which are merged at the end.
#include "lab.hpp"

constexpr int THREADS = 512;

__global__ void count_bytes(const unsigned char* in, unsigned* counts, int n) {
  __shared__ unsigned tables[4][BINS];
  const int t = threadIdx.x;
  for (int j = t; j < 4 * BINS; j += THREADS) tables[j / BINS][j % BINS] = 0;
  __syncthreads();

  const uchar4* quads = reinterpret_cast<const uchar4*>(in);
#pragma unroll 4
  for (int q = blockIdx.x * THREADS + t; q < n / 4; q += gridDim.x * THREADS) {
    const uchar4 v = quads[q];
    atomicAdd(&tables[0][v.x], 1u);
    atomicAdd(&tables[1][v.y], 1u);
    atomicAdd(&tables[2][v.z], 1u);
    atomicAdd(&tables[3][v.w], 1u);
  }
  if (blockIdx.x == 0 && t == 0) {
    for (int i = n - n % 4; i < n; ++i) atomicAdd(&tables[0][in[i]], 1u);
  }
  __syncthreads();

  if (t < BINS) atomicAdd(&counts[t], tables[0][t] + tables[1][t] + tables[2][t] + tables[3][t]);
}

void histogram(const unsigned char* in, unsigned* counts, int n) {
  GPU_CHECK(gpuMemsetAsync(counts, 0, BINS * sizeof(unsigned)));
  const int wanted = (n + 8191) / 8192;
  count_bytes<<<(wanted < 512 ? wanted : 512), THREADS>>>(in, counts, n);
}
