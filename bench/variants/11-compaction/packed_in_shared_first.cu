// Each thread has twelve elements and keeps their votes. The block packs what it keeps in shared
// memory, and then copies that to the output in one coalesced run.
#include "lab.hpp"

constexpr int THREADS = 256;
constexpr int WARPS = THREADS / WARP_SIZE;
constexpr int ITEMS = 12;
constexpr int TILE = THREADS * ITEMS;

__global__ void keep_small(const int* in, int* out, int* count, int n, int limit) {
  __shared__ int packed[TILE];
  __shared__ int warp_kept[WARPS];
  __shared__ int block_start;
  const int lane = threadIdx.x % WARP_SIZE;
  const int warp = threadIdx.x / WARP_SIZE;

  int values[ITEMS];
  for (int k = 0; k < ITEMS; ++k) {
    const int i = blockIdx.x * TILE + k * THREADS + threadIdx.x;
    values[k] = i < n ? in[i] : limit;
  }
  LaneMask votes[ITEMS];
  int kept = 0;
  for (int k = 0; k < ITEMS; ++k) {
    votes[k] = __ballot_sync(FULL_MASK, values[k] < limit);
    kept += count_lanes(votes[k]);
  }
  if (lane == 0) warp_kept[warp] = kept;
  __syncthreads();

  int place = 0;
  int total = 0;
  for (int w = 0; w < WARPS; ++w) {
    if (w == warp) place = total;
    total += warp_kept[w];
  }
  if (threadIdx.x == 0) block_start = atomicAdd(count, total);
  const LaneMask earlier_lanes = (LaneMask{1} << lane) - 1;
  for (int k = 0; k < ITEMS; ++k) {
    if (values[k] < limit) packed[place + count_lanes(votes[k] & earlier_lanes)] = values[k];
    place += count_lanes(votes[k]);
  }
  __syncthreads();

  for (int i = threadIdx.x; i < total; i += THREADS) out[block_start + i] = packed[i];
}

void compact(const int* in, int* out, int* count, int n, int limit) {
  gpuMemsetAsync(count, 0, sizeof(int));
  keep_small<<<(n + TILE - 1) / TILE, THREADS>>>(in, out, count, n, limit);
}
