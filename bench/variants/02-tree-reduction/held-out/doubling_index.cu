// Packed threads on interleaved slots: thread t adds slot 2dt + d to slot 2dt.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float values[BLOCK_SIZE];
  int t = threadIdx.x;
  int global = blockIdx.x * BLOCK_SIZE + t;

  values[t] = 0;
  if (global < n) values[t] = in[global];
  __syncthreads();

  for (int d = 1; d < BLOCK_SIZE; d *= 2) {
    int index = 2 * d * t;
    if (index < BLOCK_SIZE) {
      values[index] = values[index] + values[index + d];
    }
    __syncthreads();
  }

  if (t == 0) {
    out[blockIdx.x] = values[0];
  }
}
