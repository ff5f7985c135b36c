// Sixteen bytes a load, and a set of bins for each warp; the sets are summed before the merge.
#include "lab.hpp"

constexpr int THREADS = 256;
constexpr int WARPS = THREADS / WARP_SIZE;

__device__ __forceinline__ void count_word(unsigned* bins, unsigned word) {
#pragma unroll
  for (int shift = 0; shift < 32; shift += 8) atomicAdd(bins + ((word >> shift) & 255u), 1u);
}

__global__ void count_bytes(const unsigned char* __restrict__ in, unsigned* counts, int n) {
  __shared__ unsigned bins[WARPS][BINS];
  unsigned* mine = bins[threadIdx.x / WARP_SIZE];
  for (int b = threadIdx.x % WARP_SIZE; b < BINS; b += WARP_SIZE) mine[b] = 0;
  __syncwarp();

  const int id = blockIdx.x * THREADS + threadIdx.x;
  const int groups = n / 16;
  for (int g = id; g < groups; g += gridDim.x * THREADS) {
    const uint4 v = reinterpret_cast<const uint4*>(in)[g];
    count_word(mine, v.x);
    count_word(mine, v.y);
    count_word(mine, v.z);
    count_word(mine, v.w);
  }
  if (id < n % 16) atomicAdd(mine + in[16 * groups + id], 1u);
  __syncthreads();

  static_assert(THREADS == BINS, "a thread merges one bin");
  unsigned total = 0;
  for (int w = 0; w < WARPS; ++w) total += bins[w][threadIdx.x];
  if (total != 0) atomicAdd(counts + threadIdx.x, total);
}

void histogram(const unsigned char* in, unsigned* counts, int n) {
  GPU_CHECK(gpuMemsetAsync(counts, 0, sizeof(unsigned) * BINS));
  const int wanted = (n + 16 * THREADS - 1) / (16 * THREADS);
  count_bytes<<<(wanted < 792 ? wanted : 792), THREADS>>>(in, counts, n);
}
