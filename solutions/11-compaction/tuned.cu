// Compaction at nearly the speed of memory.
//
// A thread loads its elements as vectors, all before it waits for any. The block packs what it
// keeps into shared memory while its one atomic is under way, and then stores it in whole lines.
#include "lab.hpp"

namespace {

constexpr int kThreads = 256;
constexpr int kVectors = 6;  // of each thread
constexpr int kWarps = kThreads / WARP_SIZE;
constexpr int kItems = 4 * kVectors;
constexpr int kTileSize = kThreads * kItems;

// Past the end it gives `padding`.
__device__ void load_items(const int* in, int remaining, int padding, int (&items)[kItems]) {
  if (remaining >= kTileSize) {
#pragma unroll
    for (int k = 0; k < kVectors; ++k) {
      const int4 vector = reinterpret_cast<const int4*>(in)[k * kThreads + threadIdx.x];
      items[4 * k] = vector.x;
      items[4 * k + 1] = vector.y;
      items[4 * k + 2] = vector.z;
      items[4 * k + 3] = vector.w;
    }
    return;
  }
#pragma unroll
  for (int k = 0; k < kItems; ++k) {
    const int i = k * kThreads + threadIdx.x;
    items[k] = i < remaining ? in[i] : padding;
  }
}

// Returns the inclusive sum of `value` over the warp. Every lane must call it.
__device__ int warp_scan(int value) {
  for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
    const int earlier = __shfl_up_sync(FULL_MASK, value, distance);
    if (threadIdx.x % WARP_SIZE >= distance) value += earlier;
  }
  return value;
}

__global__ void __launch_bounds__(kThreads)
    keep_small(const int* __restrict__ in, int* __restrict__ out, int* count, int n, int limit) {
  __shared__ int stage[kTileSize];
  __shared__ int warp_totals[kWarps];
  __shared__ int block_start;
  const int warp = threadIdx.x / WARP_SIZE;
  const int first = blockIdx.x * kTileSize;

  // Each thread counts what it keeps.
  int items[kItems];
  load_items(in + first, n - first, limit, items);
  int kept = 0;
#pragma unroll
  for (int k = 0; k < kItems; ++k) kept += items[k] < limit ? 1 : 0;
  const int scanned = warp_scan(kept);
  if (threadIdx.x % WARP_SIZE == WARP_SIZE - 1) warp_totals[warp] = scanned;
  __syncthreads();

  // The block packs it.
  int place = scanned - kept;
  int total = 0;
  for (int w = 0; w < kWarps; ++w) {
    if (w == warp) place += total;
    total += warp_totals[w];
  }
  const int start = threadIdx.x == 0 ? atomicAdd(count, total) : 0;
#pragma unroll
  for (int k = 0; k < kItems; ++k) {
    if (items[k] < limit) stage[place++] = items[k];
  }
  if (threadIdx.x == 0) block_start = start;
  __syncthreads();

  // The loop starts early, at a multiple of 32 in `out`.
  for (int k = static_cast<int>(threadIdx.x) - block_start % 32; k < total; k += kThreads) {
    if (k >= 0) out[block_start + k] = stage[k];
  }
}

}  // namespace

void compact(const int* in, int* out, int* count, int n, int limit) {
  GPU_CHECK(gpuMemsetAsync(count, 0, sizeof(int)));
  keep_small<<<(n - 1) / kTileSize + 1, kThreads>>>(in, out, count, n, limit);
}
