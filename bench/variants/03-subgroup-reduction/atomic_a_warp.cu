// Shuffles within each warp, then a shared atomic a warp.
#include "lab.hpp"

__device__ float warp_sum(float value) {
  for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
    value += __shfl_down_sync(FULL_MASK, value, distance);
  }
  return value;
}

__global__ void block_sums(const float* in, float* out, int n) {
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;
  __shared__ float total;
  if (t == 0) total = 0;
  __syncthreads();
  const float sum = warp_sum(i < n ? in[i] : 0.0f);
  if (t % WARP_SIZE == 0) atomicAdd(&total, sum);
  __syncthreads();
  if (t == 0) out[blockIdx.x] = total;
}
