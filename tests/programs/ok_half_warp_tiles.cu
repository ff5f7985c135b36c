// expect: clean
// Two halves of a warp work apart, each with its own mask.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  __shared__ int s[32];
  const unsigned half = t < 16 ? 0xffffu : 0xffff0000u;
  s[t] = in[t];
  __syncwarp(half);
  int v = s[t ^ 15];
  for (int d = 8; d > 0; d /= 2) v += __shfl_xor_sync(half, v, d, 16);
  out[t] = v;
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 32>>>(in, out);
  return verdict(fetch(out) == input_sum(16) && fetch(out + 16) == input_sum(32) - input_sum(16));
}
