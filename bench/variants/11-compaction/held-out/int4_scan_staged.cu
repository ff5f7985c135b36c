// Two int4 a thread, a shuffle scan of the counts, and packing in shared memory before the store.
#include "lab.hpp"

constexpr int NT = 256;
constexpr int VECTORS = 2;
constexpr int ITEMS = 4 * VECTORS;
constexpr int SPAN = NT * ITEMS;

__global__ void keep_small(const int* __restrict__ in, int* __restrict__ out, int* count, int n,
                           int limit) {
  __shared__ int packed[SPAN];
  __shared__ int warp_kept[NT / WARP_SIZE];
  __shared__ int reserved;
  const int t = threadIdx.x, lane = t % WARP_SIZE, warp = t / WARP_SIZE;

  // Past the end we take `limit` itself, which is never kept.
  int v[ITEMS];
#pragma unroll
  for (int q = 0; q < VECTORS; ++q) {
    const int i = blockIdx.x * SPAN + 4 * (q * NT + t);
    if (i + 4 <= n) {
      const int4 x = *reinterpret_cast<const int4*>(in + i);
      v[4 * q] = x.x;
      v[4 * q + 1] = x.y;
      v[4 * q + 2] = x.z;
      v[4 * q + 3] = x.w;
    } else {
#pragma unroll
      for (int k = 0; k < 4; ++k) v[4 * q + k] = i + k < n ? in[i + k] : limit;
    }
  }
  int mine = 0;
#pragma unroll
  for (int k = 0; k < ITEMS; ++k) mine += v[k] < limit;

  int scan = mine;
#pragma unroll
  for (int d = 1; d < WARP_SIZE; d *= 2) {
    const int up = __shfl_up_sync(FULL_MASK, scan, d);
    if (lane >= d) scan += up;
  }
  if (lane == WARP_SIZE - 1) warp_kept[warp] = scan;
  __syncthreads();

  int place = scan - mine, total = 0;
#pragma unroll
  for (int w = 0; w < NT / WARP_SIZE; ++w) {
    if (w == warp) place += total;
    total += warp_kept[w];
  }
  if (t == 0) reserved = atomicAdd(count, total);
#pragma unroll
  for (int k = 0; k < ITEMS; ++k) {
    if (v[k] < limit) packed[place++] = v[k];
  }
  __syncthreads();

  int* dst = out + reserved;
  for (int j = t; j < total; j += NT) dst[j] = packed[j];
}

void compact(const int* in, int* out, int* count, int n, int limit) {
  GPU_CHECK(gpuMemsetAsync(count, 0, sizeof(int)));
  keep_small<<<(n + SPAN - 1) / SPAN, NT>>>(in, out, count, n, limit);
}
