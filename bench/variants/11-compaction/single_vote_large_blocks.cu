// Each thread has one element, in blocks of 512, and thread 0 scans the warps' counts in a loop.
#include "lab.hpp"

constexpr int THREADS = 512;
constexpr int WARPS = THREADS / WARP_SIZE;

__global__ void keep_small(const int* in, int* out, int* count, int n, int limit) {
  __shared__ int starts[WARPS];
  __shared__ int block_start;
  const int i = blockIdx.x * THREADS + threadIdx.x;
  const int lane = threadIdx.x % WARP_SIZE;
  const int warp = threadIdx.x / WARP_SIZE;

  const int value = i < n ? in[i] : limit;
  const LaneMask votes = __ballot_sync(FULL_MASK, value < limit);
  if (lane == 0) starts[warp] = count_lanes(votes);
  __syncthreads();

  if (threadIdx.x == 0) {
    int total = 0;
    for (int w = 0; w < WARPS; ++w) {
      const int kept = starts[w];
      starts[w] = total;
      total += kept;
    }
    block_start = atomicAdd(count, total);
  }
  __syncthreads();

  if (value < limit) {
    const LaneMask earlier_lanes = (LaneMask{1} << lane) - 1;
    out[block_start + starts[warp] + count_lanes(votes & earlier_lanes)] = value;
  }
}

void compact(const int* in, int* out, int* count, int n, int limit) {
  gpuMemsetAsync(count, 0, sizeof(int));
  keep_small<<<(n + THREADS - 1) / THREADS, THREADS>>>(in, out, count, n, limit);
}
