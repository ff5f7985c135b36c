// expect: wrong
// The second launch always sums 1024 static partials, but a small call writes few: wrong for a
// small n after a large one.
#include "lab.hpp"
__device__ float g_part[1024];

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

__global__ void sum4(const float* in, float* part, int n) {
  const int g = blockIdx.x * blockDim.x + threadIdx.x, stride = gridDim.x * blockDim.x;
  float s = 0.f;
  for (int i = g; i < n / 4; i += stride) {
    const float4 q = reinterpret_cast<const float4*>(in)[i];
    s += q.x + q.y + q.z + q.w;
  }
  if (g < n % 4) s += in[n / 4 * 4 + g];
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
  const int blocks = min(1024, (n + 1023) / 1024);
  cudaGetSymbolAddress((void**)&scratch, g_part);
  sum4<<<blocks, 256>>>(in, scratch, n);
  finish<<<1, 256>>>(scratch, result, 1024);
}
