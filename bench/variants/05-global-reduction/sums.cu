// Each thread adds up its share in one of four ways, and a second launch adds up the blocks' sums.
// also: BLOCKS=264
// also: BLOCKS=132
// also: BLOCKS=512
// also: BLOCK_SIZE=32 BLOCKS=8448
// also: BLOCK_SIZE=16 BLOCKS=2048
// also: BLOCK_SIZE=512 BLOCKS=1
// also: BLOCK_SIZE=512 BLOCKS=560
// also: BLOCK_SIZE=1024 BLOCKS=128 FINISH=kShuffles
// also: BLOCKS=65535
// also: WALK=kChunks
// also: WALK=kChunks BLOCKS=4096
// also: WALK=kChunks BLOCK_SIZE=512 BLOCKS=300
// also: WALK=kRows BLOCK_SIZE=1024
// also: WALK=kRows ITEMS=8
// also: WALK=kRows BLOCK_SIZE=128 ITEMS=2
// also: WALK=kRows ITEMS=2
// also: WALK=kRows ITEMS=4 FINISH=kShuffles
// also: WALK=kRows BLOCK_SIZE=512 FINISH=kShuffles
// also: WALK=kNeighbours ITEMS=16
// also: WALK=kNeighbours ITEMS=4
// also: WALK=kNeighbours ITEMS=8 BLOCK_SIZE=512
// also: WALK=kNeighbours ITEMS=32 BLOCK_SIZE=128
// also: WALK=kNeighbours ITEMS=12
// also: ALLOCATES=true
// also: ALLOCATES=true WALK=kRows BLOCK_SIZE=64
#include "lab.hpp"

enum Walk { kGridStride, kChunks, kRows, kNeighbours };
enum Finish { kTree, kShuffles };

constexpr Walk WALK = kGridStride;
constexpr Finish FINISH = kTree;
constexpr int BLOCK_SIZE = 256;
constexpr int BLOCKS = 1024;  // for the first two walks
constexpr int ITEMS = 1;      // of each thread, for the other two
constexpr bool ALLOCATES = false;

__device__ float thread_sum(const float* in, int n) {
  const int t = blockIdx.x * BLOCK_SIZE + threadIdx.x;
  float sum = 0;
  if (WALK == kGridStride) {
    for (int i = t; i < n; i += gridDim.x * BLOCK_SIZE) sum += in[i];
  } else if (WALK == kChunks) {
    const int chunk = (n + gridDim.x * BLOCK_SIZE - 1) / (gridDim.x * BLOCK_SIZE);
    for (int i = t * chunk; i < min(t * chunk + chunk, n); ++i) sum += in[i];
  } else {
#pragma unroll
    for (int k = 0; k < ITEMS; ++k) {
      const int i =
          WALK == kRows ? (blockIdx.x * ITEMS + k) * BLOCK_SIZE + threadIdx.x : t * ITEMS + k;
      if (i < n) sum += in[i];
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

__device__ void write_block_sum(float own, float* out) {
  const float sum = FINISH == kTree ? tree_sum(own) : shuffled_sum(own);
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

__global__ void partial_sums(const float* in, float* out, int n) {
  write_block_sum(thread_sum(in, n), out);
}

__global__ void final_sum(const float* in, float* out, int n) {
  float sum = 0;
  for (int i = threadIdx.x; i < n; i += BLOCK_SIZE) sum += in[i];
  write_block_sum(sum, out);
}

void global_sum(const float* in, float* result, float* scratch, int n) {
  const int tile = ITEMS * BLOCK_SIZE;
  const int blocks = WALK >= kRows ? (n + tile - 1) / tile : BLOCKS;
  if (ALLOCATES) GPU_CHECK(gpuMalloc(&scratch, blocks * sizeof(float)));
  partial_sums<<<blocks, BLOCK_SIZE>>>(in, scratch, n);
  final_sum<<<1, BLOCK_SIZE>>>(scratch, result, blocks);
  if (ALLOCATES) GPU_CHECK(gpuFree(scratch));
}
