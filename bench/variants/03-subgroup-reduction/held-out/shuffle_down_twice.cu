// Design B: every warp sums with shuffles, and the first warp sums the warps' sums the same way.
#include "lab.hpp"

// Lane 0 ends up with the sum.
__device__ float warpReduce(float val) {
  for (int offset = WARP_SIZE / 2; offset > 0; offset /= 2)
    val += __shfl_down_sync(FULL_MASK, val, offset);
  return val;
}

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float warpSums[BLOCK_SIZE / WARP_SIZE];
  int idx = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = threadIdx.x % WARP_SIZE;
  int wid = threadIdx.x / WARP_SIZE;

  float val = 0.0f;
  if (idx < n) val = in[idx];
  val = warpReduce(val);
  if (lane == 0) warpSums[wid] = val;
  __syncthreads();

  if (wid == 0) {
    val = (lane < blockDim.x / WARP_SIZE) ? warpSums[lane] : 0.0f;
    val = warpReduce(val);
    if (lane == 0) out[blockIdx.x] = val;
  }
}
