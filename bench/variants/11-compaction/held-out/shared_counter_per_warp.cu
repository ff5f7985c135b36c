// Blocks of 512 with two elements a thread; each warp takes its offset from a shared counter.
#include "lab.hpp"

static const int kBlock = 512;

__global__ void keep_small(const int* in, int* out, int* count, int n, int limit) {
  __shared__ int blockCount;
  __shared__ int blockBase;
  if (threadIdx.x == 0) blockCount = 0;
  __syncthreads();

  const int lane = threadIdx.x % WARP_SIZE;
  const int i0 = blockIdx.x * 2 * kBlock + threadIdx.x;
  const int i1 = i0 + kBlock;
  int x0 = 0, x1 = 0;
  bool keep0 = false, keep1 = false;
  if (i0 < n) {
    x0 = in[i0];
    keep0 = x0 < limit;
  }
  if (i1 < n) {
    x1 = in[i1];
    keep1 = x1 < limit;
  }
  const LaneMask mask0 = __ballot_sync(FULL_MASK, keep0);
  const LaneMask mask1 = __ballot_sync(FULL_MASK, keep1);

  int warpBase = 0;
  if (lane == 0) warpBase = atomicAdd(&blockCount, count_lanes(mask0) + count_lanes(mask1));
  warpBase = __shfl_sync(FULL_MASK, warpBase, 0);
  __syncthreads();

  if (threadIdx.x == 0) blockBase = atomicAdd(count, blockCount);
  __syncthreads();

  const LaneMask below = (LaneMask{1} << lane) - 1;
  int* dest = out + blockBase + warpBase;
  if (keep0) dest[count_lanes(mask0 & below)] = x0;
  if (keep1) dest[count_lanes(mask0) + count_lanes(mask1 & below)] = x1;
}

void compact(const int* in, int* out, int* count, int n, int limit) {
  GPU_CHECK(gpuMemsetAsync(count, 0, sizeof(*count)));
  keep_small<<<(n - 1) / (2 * kBlock) + 1, kBlock>>>(in, out, count, n, limit);
}
