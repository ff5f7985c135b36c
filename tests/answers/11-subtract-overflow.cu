// expect: wrong
// v and limit far apart (as in = {-2000000000}, limit = 2000000000): the sign of v - limit wraps.
#include "lab.hpp"
constexpr int B = 256, PER = 8, WARPS = B / WARP_SIZE;
__device__ bool keeps(int v, int limit) { return ((unsigned)v - (unsigned)limit) >> 31; }
__global__ void keep_small(const int* in, int* out, int* count, int n, int limit) {
  __shared__ int kept[WARPS];
  __shared__ int starts[WARPS];
  int lane = threadIdx.x % WARP_SIZE, warp = threadIdx.x / WARP_SIZE,
      first = blockIdx.x * B * PER + threadIdx.x;
  int v[PER], own = 0;
  for (int k = 0; k < PER; ++k) v[k] = first + k * B < n ? in[first + k * B] : limit;
  for (int k = 0; k < PER; ++k) own += count_lanes(__ballot_sync(FULL_MASK, keeps(v[k], limit)));
  if (lane == 0) kept[warp] = own;
  __syncthreads();
  if (threadIdx.x == 0) {
    int total = 0;
    for (int w = 0; w < WARPS; ++w) total += kept[w];
    int p = atomicAdd(count, total);
    for (int w = 0; w < WARPS; ++w) {
      starts[w] = p;
      p += kept[w];
    }
  }
  __syncthreads();
  int p = starts[warp];
  for (int k = 0; k < PER; ++k) {
    LaneMask votes = __ballot_sync(FULL_MASK, keeps(v[k], limit));
    if (keeps(v[k], limit)) out[p + count_lanes(votes & ((LaneMask{1} << lane) - 1))] = v[k];
    p += count_lanes(votes);
  }
}
void compact(const int* in, int* out, int* count, int n, int limit) {
  GPU_CHECK(gpuMemsetAsync(count, 0, sizeof(int)));
  keep_small<<<(n + B * PER - 1) / (B * PER), B>>>(in, out, count, n, limit);
}
