// expect: right
// A fixed grid of 1024 blocks that reads twice, with votes and one shared atomic a warp: 9216
// atomics in all.
#include "lab.hpp"
__global__ void keep_small(const int* in, int* out, int* count, int n, int limit) {
  __shared__ int total, base;
  const int lane = threadIdx.x % WARP_SIZE, first = blockIdx.x * 256 + threadIdx.x - lane,
            stride = gridDim.x * 256;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  int own = 0, p = 0;
  for (int i = first; i < n; i += stride)
    own += count_lanes(__ballot_sync(FULL_MASK, i + lane < n && in[i + lane] < limit));
  if (lane == 0) p = atomicAdd(&total, own);
  __syncthreads();
  if (threadIdx.x == 0) base = atomicAdd(count, total);
  __syncthreads();
  p = base + __shfl_sync(FULL_MASK, p, 0);
  for (int i = first; i < n; i += stride) {
    int v = i + lane < n ? in[i + lane] : limit;
    LaneMask votes = __ballot_sync(FULL_MASK, v < limit);
    if (v < limit) out[p + count_lanes(votes & ((LaneMask{1} << lane) - 1))] = v;
    p += count_lanes(votes);
  }
}
void compact(const int* in, int* out, int* count, int n, int limit) {
  GPU_CHECK(gpuMemsetAsync(count, 0, sizeof(int)));
  keep_small<<<1024, 256>>>(in, out, count, n, limit);
}
