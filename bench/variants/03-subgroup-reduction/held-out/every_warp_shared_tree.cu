// Every warp runs its own shared-memory tree with __syncwarp; the first warp then joins them.
#include "lab.hpp"

// Leaves the sum of part[0 .. count - 1] in part[0]. The whole warp must call it.
__device__ void sum_in_warp(volatile float* part, int count, int lane) {
  for (int half = count / 2; half > 0; half /= 2) {
    float other = 0;
    if (lane < half) other = part[lane + half];
    __syncwarp();
    if (lane < half) part[lane] = part[lane] + other;
    __syncwarp();
  }
}

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float data[BLOCK_SIZE];
  __shared__ float totals[BLOCK_SIZE / WARP_SIZE];
  int lane = threadIdx.x % WARP_SIZE;
  int warp = threadIdx.x / WARP_SIZE;
  int i = blockIdx.x * blockDim.x + threadIdx.x;

  data[threadIdx.x] = i < n ? in[i] : 0;
  __syncwarp();
  sum_in_warp(data + warp * WARP_SIZE, WARP_SIZE, lane);
  if (lane == 0) totals[warp] = data[threadIdx.x];
  __syncthreads();

  if (warp == 0) {
    sum_in_warp(totals, BLOCK_SIZE / WARP_SIZE, lane);
    if (lane == 0) out[blockIdx.x] = totals[0];
  }
}
