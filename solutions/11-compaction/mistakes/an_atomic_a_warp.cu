// expect: rule global_atomics_per_block
// Each warp reserves its own room, so the counter gets eight times the atomics.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 256;
constexpr int ROUNDS = 8;  // the elements of each thread
constexpr int TILE = ROUNDS * BLOCK_SIZE;

__device__ int reserve(int* count, int wanted) {
  const int start = threadIdx.x % WARP_SIZE == 0 ? atomicAdd(count, wanted) : 0;
  return __shfl_sync(FULL_MASK, start, 0);
}

__global__ void keep_small(const int* in, int* out, int* count, int n, int limit) {
  int values[ROUNDS];
  int kept = 0;
  for (int round = 0; round < ROUNDS; ++round) {
    const int i = blockIdx.x * TILE + round * BLOCK_SIZE + threadIdx.x;
    values[round] = i < n ? in[i] : limit;  // a lane past the end stays in, and votes no
  }
  for (int round = 0; round < ROUNDS; ++round) {
    kept += count_lanes(__ballot_sync(FULL_MASK, values[round] < limit));
  }

  int place = reserve(count, kept);

  const LaneMask earlier_lanes = (LaneMask{1} << threadIdx.x % WARP_SIZE) - 1;
  for (int round = 0; round < ROUNDS; ++round) {
    const LaneMask votes = __ballot_sync(FULL_MASK, values[round] < limit);
    if (values[round] < limit) {
      out[place + count_lanes(votes & earlier_lanes)] = values[round];
    }
    place += count_lanes(votes);
  }
}

void compact(const int* in, int* out, int* count, int n, int limit) {
  GPU_CHECK(gpuMemsetAsync(count, 0, sizeof(int)));
  keep_small<<<(n + TILE - 1) / TILE, BLOCK_SIZE>>>(in, out, count, n, limit);
}
