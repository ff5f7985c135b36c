// expect: wrong
// After an 8-way unrolled grid-stride loop only up to 4 left-over rounds are added: wrong e.g. at n
// = 5 * 262144.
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

__global__ void sum8(const float* in, float* part, int n) {
  const int stride = gridDim.x * blockDim.x;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float s = 0.f;
  for (; i + 7 * stride < n; i += 8 * stride)
    for (int k = 0; k < 8; ++k) s += in[i + k * stride];
  for (int k = 0; k < 4; ++k)  // left from the 4-way version
    if (i + k * stride < n) s += in[i + k * stride];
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
  const int blocks = min(1024, (n + 255) / 256);
  sum8<<<blocks, 256>>>(in, scratch, n);
  finish<<<1, 256>>>(scratch, result, blocks);
}
