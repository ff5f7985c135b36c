// Three launches of a 512-thread shared tree, in which a thread adds two elements as it loads.
#include "lab.hpp"

constexpr int BLOCK_SIZE = 512;
constexpr int PER_BLOCK = 2 * BLOCK_SIZE;

__global__ void reduce(const float* in, float* out, int n) {
  __shared__ float buf[BLOCK_SIZE];
  int tid = threadIdx.x;
  float v = 0;
  // Only the last launch can go round more than once, and only for a huge n.
  for (int i = blockIdx.x * PER_BLOCK + tid; i < n; i += gridDim.x * PER_BLOCK) {
    v += in[i];
    if (i + BLOCK_SIZE < n) v += in[i + BLOCK_SIZE];
  }
  buf[tid] = v;
  __syncthreads();
  for (int s = BLOCK_SIZE / 2; s > 0; s >>= 1) {
    if (tid < s) buf[tid] += buf[tid + s];
    __syncthreads();
  }
  if (tid == 0) out[blockIdx.x] = buf[0];
}

void global_sum(const float* in, float* result, float* scratch, int n) {
  int first = (n + PER_BLOCK - 1) / PER_BLOCK;
  int second = (first + PER_BLOCK - 1) / PER_BLOCK;
  reduce<<<first, BLOCK_SIZE>>>(in, scratch, n);
  reduce<<<second, BLOCK_SIZE>>>(scratch, scratch + first, first);
  reduce<<<1, BLOCK_SIZE>>>(scratch + first, result, second);
}
