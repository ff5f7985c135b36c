// One element a thread: a vote in each warp, and thread 0 scans the counts and reserves the room.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int WARPS = BLOCK_SIZE / WARP_SIZE;

__global__ void keep_small(const int* in, int* out, int* count, int n, int limit) {
  __shared__ int warp_start[WARPS];
  __shared__ int block_start;
  int i = blockIdx.x * BLOCK_SIZE + threadIdx.x;
  int lane = threadIdx.x % WARP_SIZE;
  int warp = threadIdx.x / WARP_SIZE;

  int value = i < n ? in[i] : 0;
  bool keep = i < n && value < limit;
  LaneMask votes = __ballot_sync(FULL_MASK, keep);
  if (lane == 0) warp_start[warp] = count_lanes(votes);
  __syncthreads();

  if (threadIdx.x == 0) {
    int total = 0;
    for (int w = 0; w < WARPS; w++) {
      int kept = warp_start[w];
      warp_start[w] = total;
      total += kept;
    }
    block_start = atomicAdd(count, total);
  }
  __syncthreads();

  if (keep) {
    LaneMask earlier = (LaneMask{1} << lane) - 1;
    out[block_start + warp_start[warp] + count_lanes(votes & earlier)] = value;
  }
}

void compact(const int* in, int* out, int* count, int n, int limit) {
  gpuMemsetAsync(count, 0, sizeof(int));
  keep_small<<<(n + BLOCK_SIZE - 1) / BLOCK_SIZE, BLOCK_SIZE>>>(in, out, count, n, limit);
}
