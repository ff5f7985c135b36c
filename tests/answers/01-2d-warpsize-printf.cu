// expect: right
// 2D blocks and grid, warpSize, and leftover printf on host and device (one a block).
#include "lab.hpp"

__global__ void zero(float* r) { *r = 0; }
__global__ void dot(const float* a, const float* b, float* r, int n) {
  __shared__ float s[32];
  const int t = threadIdx.y * blockDim.x + threadIdx.x, per = blockDim.x * blockDim.y,
            blk = blockIdx.y * gridDim.x + blockIdx.x;
  float v = 0;
  for (int i = blk * per + t; i < n; i += per * gridDim.x * gridDim.y) v += a[i] * b[i];
  for (int o = warpSize / 2; o; o /= 2) v += __shfl_xor_sync(FULL_MASK, v, o);
  if (t % warpSize == 0) s[t / warpSize] = v;
  __syncthreads();
  if (t == 0) {
    for (int k = 1; k < per / warpSize; ++k) v += s[k];
    printf("block %d sum %f\n", blk, v);
    atomicAdd(r, v);
  }
}
void scalar_product(const float* a, const float* b, float* result, int n) {
  printf("n = %d\n", n);
  zero<<<1, 1>>>(result);
  dot<<<dim3(32, 32), dim3(16, 16)>>>(a, b, result, n);
}
