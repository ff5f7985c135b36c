// Each warp fills a queue of its own in shared memory, and empties it after the reservation.
#include "lab.hpp"

constexpr int THREADS = 128;
constexpr int WARPS = THREADS / WARP_SIZE;
constexpr int ROUNDS = 16;
constexpr int TILE = THREADS * ROUNDS;

__global__ void keep_small(const int* in, int* out, int* count, int n, int limit) {
  __shared__ int queues[WARPS][ROUNDS * WARP_SIZE];
  __shared__ int lengths[WARPS];
  __shared__ int block_start;
  const int lane = threadIdx.x % WARP_SIZE, warp = threadIdx.x / WARP_SIZE;
  const LaneMask below = (LaneMask{1} << lane) - 1;
  int length = 0;
#pragma unroll 4
  for (int r = 0; r < ROUNDS; ++r) {
    const int i = blockIdx.x * TILE + r * THREADS + threadIdx.x;
    const int value = i < n ? in[i] : limit;
    const LaneMask votes = __ballot_sync(FULL_MASK, value < limit);
    if (value < limit) queues[warp][length + count_lanes(votes & below)] = value;
    length += count_lanes(votes);
  }
  if (lane == 0) lengths[warp] = length;
  __syncthreads();
  if (threadIdx.x == 0) {
    int total = 0;
    for (int w = 0; w < WARPS; ++w) total += lengths[w];
    block_start = atomicAdd(count, total);
  }
  __syncthreads();
  int start = block_start;
  for (int w = 0; w < warp; ++w) start += lengths[w];
  for (int j = lane; j < length; j += WARP_SIZE) out[start + j] = queues[warp][j];
}

void compact(const int* in, int* out, int* count, int n, int limit) {
  GPU_CHECK(gpuMemsetAsync(count, 0, sizeof(int)));
  keep_small<<<(n + TILE - 1) / TILE, THREADS>>>(in, out, count, n, limit);
}
