// This answer takes no votes. Each thread loads four neighbours as an int4, a shuffle scan ranks
// the threads' counts, and each thread stores what it keeps side by side.
#include "lab.hpp"

constexpr int THREADS = 256;
constexpr int WARPS = THREADS / WARP_SIZE;
constexpr int TILE = 4 * THREADS;

__global__ void keep_small(const int* in, int* out, int* count, int n, int limit) {
  __shared__ int warp_kept[WARPS];
  __shared__ int block_start;
  const int lane = threadIdx.x % WARP_SIZE;
  const int warp = threadIdx.x / WARP_SIZE;
  const int i = blockIdx.x * TILE + 4 * threadIdx.x;

  int4 v = make_int4(limit, limit, limit, limit);
  if (i + 3 < n) {
    v = *reinterpret_cast<const int4*>(in + i);
  } else {
    if (i < n) v.x = in[i];
    if (i + 1 < n) v.y = in[i + 1];
    if (i + 2 < n) v.z = in[i + 2];
  }

  const int kept = (v.x < limit) + (v.y < limit) + (v.z < limit) + (v.w < limit);
  int scanned = kept;
  for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
    const int earlier = __shfl_up_sync(FULL_MASK, scanned, distance);
    if (lane >= distance) scanned += earlier;
  }
  if (lane == WARP_SIZE - 1) warp_kept[warp] = scanned;
  __syncthreads();

  int place = scanned - kept;
  for (int w = 0; w < warp; ++w) place += warp_kept[w];
  if (threadIdx.x == THREADS - 1) block_start = atomicAdd(count, place + kept);
  __syncthreads();

  place += block_start;
  if (v.x < limit) out[place++] = v.x;
  if (v.y < limit) out[place++] = v.y;
  if (v.z < limit) out[place++] = v.z;
  if (v.w < limit) out[place++] = v.w;
}

void compact(const int* in, int* out, int* count, int n, int limit) {
  gpuMemsetAsync(count, 0, sizeof(int));
  keep_small<<<(n + TILE - 1) / TILE, THREADS>>>(in, out, count, n, limit);
}
