// Half of the threads load two elements and add them; the other levels are written out by hand.
#include "lab.hpp"

__global__ void block_sums(const float* in, float* out, int n) {
  static_assert(BLOCK_SIZE == 256, "the levels below are for 256 threads");
  __shared__ float s[128];
  const int t = threadIdx.x;
  const int i = blockIdx.x * BLOCK_SIZE + t;

  if (t < 128) {
    const float low = i < n ? in[i] : 0.f;
    const float high = i + 128 < n ? in[i + 128] : 0.f;
    s[t] = low + high;
  }
  __syncthreads();
  if (t < 64) s[t] += s[t + 64];
  __syncthreads();
  if (t < 32) s[t] += s[t + 32];
  __syncthreads();
  if (t < 16) s[t] += s[t + 16];
  __syncthreads();
  if (t < 8) s[t] += s[t + 8];
  __syncthreads();
  if (t < 4) s[t] += s[t + 4];
  __syncthreads();
  if (t < 2) s[t] += s[t + 2];
  __syncthreads();
  if (t == 0) out[blockIdx.x] = s[0] + s[1];
}
