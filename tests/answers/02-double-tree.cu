// expect: right
// The packed tree with double shared slots.
#include "lab.hpp"
__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ double s[BLOCK_SIZE];
  int tid = threadIdx.x;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    s[tid] = in[i];
  else
    s[tid] = 0;
  __syncthreads();
  for (unsigned int stride = BLOCK_SIZE / 2; stride > 0; stride >>= 1) {
    if (tid < stride) s[tid] += s[tid + stride];
    __syncthreads();
  }
  if (tid == 0) out[blockIdx.x] = s[0];
}
