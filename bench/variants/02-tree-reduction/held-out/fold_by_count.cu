// While `count` values are left, the first half of the threads fold the far end onto the near one.
#include "lab.hpp"

__device__ float element_or_zero(const float* in, int i, int n) {
  if (i >= n) return 0.0f;
  return in[i];
}

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float slots[BLOCK_SIZE];
  const int me = threadIdx.x;
  slots[me] = element_or_zero(in, blockIdx.x * BLOCK_SIZE + me, n);

  int count = BLOCK_SIZE;
  do {
    __syncthreads();
    if (me < count / 2) slots[me] += slots[count - 1 - me];
    count /= 2;
  } while (count > 1);

  if (me == 0) out[blockIdx.x] = slots[0];
}
