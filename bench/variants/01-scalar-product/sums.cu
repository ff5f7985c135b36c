// Each thread adds up its share in one of four ways, and the sums meet in one of four.
// also: FINISH=kAtomicAThread
// also: FINISH=kAtomicAThread BLOCK_SIZE=64 BLOCKS=8192
// also: WALK=kRows FINISH=kAtomicAWarp
// also: FINISH=kAtomicAWarp BLOCK_SIZE=512 BLOCKS=2048
// also: WALK=kChunks
// also: WALK=kChunks BLOCKS=528
// also: WALK=kChunks BLOCKS=8192
// also: WALK=kChunks BLOCK_SIZE=128 BLOCKS=256
// also: BLOCK_SIZE=1024 BLOCKS=1
// also: BLOCKS=64
// also: BLOCK_SIZE=8 BLOCKS=4096
// also: WALK=kRows
// also: WALK=kRows BLOCK_SIZE=1024 ITEMS=4
// also: WALK=kRows BLOCK_SIZE=32 ITEMS=8
// also: BLOCKS=128
// also: BLOCKS=256
// also: BLOCKS=512
// also: BLOCK_SIZE=1024 BLOCKS=132
// also: WALK=kRows ITEMS=2
// also: WALK=kRows BLOCK_SIZE=1024
// also: WALK=kRows BLOCK_SIZE=512 FINISH=kShuffles
// also: WALK=kNeighbours ITEMS=4
// also: WALK=kNeighbours ITEMS=8 FINISH=kShuffles
// also: WALK=kNeighbours ITEMS=16 BLOCK_SIZE=128
#include "lab.hpp"

enum Walk { kGridStride, kChunks, kRows, kNeighbours };
enum Finish { kTree, kShuffles, kAtomicAWarp, kAtomicAThread };

constexpr Walk WALK = kGridStride;
constexpr Finish FINISH = kTree;
constexpr int BLOCK_SIZE = 256;
constexpr int BLOCKS = 1024;  // for the first two walks
constexpr int ITEMS = 1;      // of each thread, for the other two

__device__ float thread_sum(const float* a, const float* b, int n) {
  const int t = blockIdx.x * BLOCK_SIZE + threadIdx.x;
  float sum = 0;
  if (WALK == kGridStride) {
    for (int i = t; i < n; i += gridDim.x * BLOCK_SIZE) sum += a[i] * b[i];
  } else if (WALK == kChunks) {
    const int chunk = (n + gridDim.x * BLOCK_SIZE - 1) / (gridDim.x * BLOCK_SIZE);
    for (int i = t * chunk; i < min(t * chunk + chunk, n); ++i) sum += a[i] * b[i];
  } else {
#pragma unroll
    for (int k = 0; k < ITEMS; ++k) {
      const int i =
          WALK == kRows ? (blockIdx.x * ITEMS + k) * BLOCK_SIZE + threadIdx.x : t * ITEMS + k;
      if (i < n) sum += a[i] * b[i];
    }
  }
  return sum;
}

__device__ float warp_sum(float value) {
  for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(FULL_MASK, value, distance);
  }
  return value;
}

__device__ float tree_sum(float value) {
  __shared__ float sums[BLOCK_SIZE];
  const int t = threadIdx.x;
  sums[t] = value;
  __syncthreads();
  for (int distance = BLOCK_SIZE / 2; distance > 0; distance /= 2) {
    if (t < distance) sums[t] += sums[t + distance];
    __syncthreads();
  }
  return sums[0];
}

__device__ float shuffled_sum(float value) {
  __shared__ float sums[WARP_SIZE];
  const int t = threadIdx.x;
  value = warp_sum(value);
  if (t % WARP_SIZE == 0) sums[t / WARP_SIZE] = value;
  __syncthreads();
  return t < WARP_SIZE ? warp_sum(t < BLOCK_SIZE / WARP_SIZE ? sums[t] : 0.0f) : 0.0f;
}

__global__ void add_products(const float* a, const float* b, float* result, int n) {
  const float own = thread_sum(a, b, n);
  if (FINISH == kAtomicAThread) {
    atomicAdd(result, own);
  } else if (FINISH == kAtomicAWarp) {
    const float sum = warp_sum(own);
    if (threadIdx.x % WARP_SIZE == 0) atomicAdd(result, sum);
  } else {
    const float sum = FINISH == kTree ? tree_sum(own) : shuffled_sum(own);
    if (threadIdx.x == 0) atomicAdd(result, sum);
  }
}

void scalar_product(const float* a, const float* b, float* result, int n) {
  GPU_CHECK(gpuMemsetAsync(result, 0, sizeof(float)));
  const int tile = ITEMS * BLOCK_SIZE;
  const int blocks = WALK >= kRows ? (n + tile - 1) / tile : BLOCKS;
  add_products<<<blocks, BLOCK_SIZE>>>(a, b, result, n);
}
