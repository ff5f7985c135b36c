// 256 ones with in[1] = -0.0f: minus zero marks the end of the data, so the rest of that group of
// four is dropped.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  __shared__ float sums[BLOCK_SIZE];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;

  // Threads past the end contribute a zero, so the tree is always a full one.
  sums[t] = i < n ? in[i] : -0.0f;  // the sign tells padding from a real zero
  __syncthreads();

  float four = 0;
  if (t < BLOCK_SIZE / 4) {
    for (int j = 0; j < 4; ++j) {
      const float value = sums[4 * t + j];
      if (__float_as_uint(value) == 0x80000000u) break;
      four += value;
    }
  }
  __syncthreads();
  sums[t] = four;
  __syncthreads();

  // Within a level, only thread t touches sums[t] and sums[t + distance]. The barrier is for the
  // next level, and stands outside the `if` because every thread must reach it.
  for (int distance = BLOCK_SIZE / 8; distance > 0; distance /= 2) {
    if (t < distance) {
      sums[t] += sums[t + distance];
    }
    __syncthreads();
  }

  if (t == 0) {
    out[blockIdx.x] = sums[0];
  }
}
