// expect: wrong
// The last block takes n % TILE elements, which is 0 for a whole tile: wrong at every multiple of
// 8192, including 2^26.
#include "lab.hpp"

// Sum over a block whose size is a multiple of WARP_SIZE; the result is in thread 0.
__device__ float blockReduce(float v) {
  __shared__ float perWarp[32];
  const int lane = threadIdx.x % WARP_SIZE, wid = threadIdx.x / WARP_SIZE;
  for (int o = WARP_SIZE / 2; o > 0; o >>= 1) v += __shfl_down_sync(FULL_MASK, v, o);
  if (lane == 0) perWarp[wid] = v;
  __syncthreads();
  v = threadIdx.x < blockDim.x / WARP_SIZE ? perWarp[lane] : 0.f;
  if (wid == 0)
    for (int o = WARP_SIZE / 2; o > 0; o >>= 1) v += __shfl_down_sync(FULL_MASK, v, o);
  return v;
}

constexpr int TILE = 8192;
__global__ void tiles(const float* in, float* part, int n) {
  const int lo = blockIdx.x * TILE;
  const int count = blockIdx.x == gridDim.x - 1 ? n % TILE : TILE;
  float s = 0.f;
  for (int k = threadIdx.x; k < count; k += blockDim.x) s += in[lo + k];
  s = blockReduce(s);
  if (threadIdx.x == 0) part[blockIdx.x] = s;
}

__global__ void finish(const float* part, float* result, int m) {
  float s = 0.f;
  for (int i = threadIdx.x; i < m; i += blockDim.x) s += part[i];
  s = blockReduce(s);
  if (threadIdx.x == 0) *result = s;
}

void global_sum(const float* in, float* result, float* scratch, int n) {
  const int blocks = (n + TILE - 1) / TILE;
  tiles<<<blocks, 256>>>(in, scratch, n);
  finish<<<1, 256>>>(scratch, result, blocks);
}
