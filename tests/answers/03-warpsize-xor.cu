// expect: right
// warpSize at run time, butterfly shuffles, and a shared array of 32.
#include "lab.hpp"

__inline__ __device__ float warpReduceSum(float v) {
  for (int m = warpSize / 2; m > 0; m /= 2) v += __shfl_xor_sync(FULL_MASK, v, m);
  return v;
}
__global__ void block_sums(const float* in, float* out, int n) {
  static __shared__ float shared[32];
  int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % warpSize,
      wid = threadIdx.x / warpSize;
  float v = warpReduceSum(i < n ? in[i] : 0);
  if (lane == 0) shared[wid] = v;
  __syncthreads();
  v = (threadIdx.x < blockDim.x / warpSize) ? shared[lane] : 0;
  if (wid == 0) v = warpReduceSum(v);
  if (threadIdx.x == 0) out[blockIdx.x] = v;
}
