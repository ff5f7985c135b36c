// Each thread has eight elements, and reads them from global memory again for the second vote. The
// warps take their places within the block from a shared atomic.
#include "lab.hpp"

constexpr int THREADS = 256;
constexpr int ITEMS = 8;
constexpr int TILE = THREADS * ITEMS;

__global__ void keep_small(const int* in, int* out, int* count, int n, int limit) {
  __shared__ int block_kept;
  __shared__ int block_start;
  const int lane = threadIdx.x % WARP_SIZE;
  const int first = blockIdx.x * TILE + threadIdx.x;
  if (threadIdx.x == 0) block_kept = 0;
  __syncthreads();

  int kept = 0;
  for (int k = 0; k < ITEMS; ++k) {
    const int i = first + k * THREADS;
    kept += count_lanes(__ballot_sync(FULL_MASK, i < n && in[i] < limit));
  }
  int place = 0;
  if (lane == 0) place = atomicAdd(&block_kept, kept);
  place = __shfl_sync(FULL_MASK, place, 0);
  __syncthreads();

  if (threadIdx.x == 0) block_start = atomicAdd(count, block_kept);
  __syncthreads();

  place += block_start;
  for (int k = 0; k < ITEMS; ++k) {
    const int i = first + k * THREADS;
    const bool keeps = i < n && in[i] < limit;
    const LaneMask votes = __ballot_sync(FULL_MASK, keeps);
    if (keeps) out[place + count_lanes(votes & ((LaneMask{1} << lane) - 1))] = in[i];
    place += count_lanes(votes);
  }
}

void compact(const int* in, int* out, int* count, int n, int limit) {
  gpuMemsetAsync(count, 0, sizeof(int));
  keep_small<<<(n + TILE - 1) / TILE, THREADS>>>(in, out, count, n, limit);
}
