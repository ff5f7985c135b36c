// Each level adds neighbours, and writes to the other of two arrays.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[2][BLOCK_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * blockDim.x + t;
  int from = 0;
  sums[from][t] = i < n ? in[i] : 0.0f;
  __syncthreads();
  for (int count = blockDim.x / 2; count > 0; count /= 2) {
    if (t < count) sums[1 - from][t] = sums[from][2 * t] + sums[from][2 * t + 1];
    from = 1 - from;
    __syncthreads();
  }
  if (t == 0) out[blockIdx.x] = sums[from][0];
}
