// expect: shared-race
// Each half synchronises with itself, then reads the other half.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  __shared__ int s[32];
  s[t] = in[t];  // here
  __syncwarp(t < 16 ? 0xffffu : 0xffff0000u);
  out[t] = s[t ^ 16];  // here
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 32>>>(in, out);
  return verdict(fetch(out) != -7);
}
