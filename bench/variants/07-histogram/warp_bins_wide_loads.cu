// Each warp has bins of its own, and each thread loads sixteen bytes at once.
#include "lab.hpp"

constexpr int THREADS = 512;
constexpr int WARPS = THREADS / WARP_SIZE;
constexpr int MAX_BLOCKS = 528;

__device__ void count_word(unsigned* bins, unsigned word) {
  for (int shift = 0; shift < 32; shift += 8) atomicAdd(&bins[(word >> shift) & 0xff], 1u);
}

__global__ void count_bytes(const unsigned char* in, unsigned* counts, int n) {
  __shared__ unsigned bins[WARPS][BINS];
  unsigned* mine = bins[threadIdx.x / WARP_SIZE];
  for (int b = threadIdx.x % WARP_SIZE; b < BINS; b += WARP_SIZE) mine[b] = 0;
  __syncwarp();

  const int id = blockIdx.x * THREADS + threadIdx.x;
  const int vectors = n / 16;
  for (int i = id; i < vectors; i += gridDim.x * THREADS) {
    const uint4 v = reinterpret_cast<const uint4*>(in)[i];
    count_word(mine, v.x);
    count_word(mine, v.y);
    count_word(mine, v.z);
    count_word(mine, v.w);
  }
  if (id < n % 16) atomicAdd(&mine[in[vectors * 16 + id]], 1u);
  __syncthreads();

  if (threadIdx.x < BINS) {
    unsigned sum = 0;
    for (int w = 0; w < WARPS; ++w) sum += bins[w][threadIdx.x];
    atomicAdd(&counts[threadIdx.x], sum);
  }
}

void histogram(const unsigned char* in, unsigned* counts, int n) {
  gpuMemsetAsync(counts, 0, BINS * sizeof(unsigned));
  const int blocks = min(n / (16 * THREADS) + 1, MAX_BLOCKS);
  count_bytes<<<blocks, THREADS>>>(in, counts, n);
}
