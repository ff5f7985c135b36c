// Every thread adds its element to one shared float.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;
  __shared__ float total;
  if (t == 0) total = 0;
  __syncthreads();
  if (i < n) atomicAdd(&total, in[i]);
  __syncthreads();
  if (t == 0) out[blockIdx.x] = total;
}
