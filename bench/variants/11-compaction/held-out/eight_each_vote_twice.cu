// Eight elements a thread, a block apart: vote to count, reserve once, and vote again to place.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int PER_THREAD = 8;
constexpr int PER_BLOCK = BLOCK_SIZE * PER_THREAD;
constexpr int WARPS = BLOCK_SIZE / WARP_SIZE;

__global__ void keep_small(const int* in, int* out, int* count, int n, int limit) {
  __shared__ int starts[WARPS];
  __shared__ int block_start;
  const int lane = threadIdx.x % WARP_SIZE;
  const int warp = threadIdx.x / WARP_SIZE;
  const int first = blockIdx.x * PER_BLOCK + threadIdx.x;

  int values[PER_THREAD];
  for (int k = 0; k < PER_THREAD; ++k) {
    const int i = first + k * BLOCK_SIZE;
    values[k] = i < n ? in[i] : limit;
  }

  int kept = 0;
  for (int k = 0; k < PER_THREAD; ++k) {
    kept += count_lanes(__ballot_sync(FULL_MASK, values[k] < limit));
  }
  if (lane == 0) starts[warp] = kept;
  __syncthreads();

  if (threadIdx.x == 0) {
    int total = 0;
    for (int w = 0; w < WARPS; ++w) {
      const int here = starts[w];
      starts[w] = total;
      total += here;
    }
    block_start = atomicAdd(count, total);
  }
  __syncthreads();

  const LaneMask earlier_lanes = (LaneMask{1} << lane) - 1;
  int start = block_start + starts[warp];
  for (int k = 0; k < PER_THREAD; ++k) {
    const bool keeps = values[k] < limit;
    const LaneMask votes = __ballot_sync(FULL_MASK, keeps);
    if (keeps) out[start + count_lanes(votes & earlier_lanes)] = values[k];
    start += count_lanes(votes);
  }
}

void compact(const int* in, int* out, int* count, int n, int limit) {
  gpuMemsetAsync(count, 0, sizeof(int));
  const int blocks = (n + PER_BLOCK - 1) / PER_BLOCK;
  keep_small<<<blocks, BLOCK_SIZE>>>(in, out, count, n, limit);
}
