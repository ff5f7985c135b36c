// expect: warp-mask
// The lower lanes name only themselves, while the upper ones name them too.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  __syncwarp(t % 32 < 16 ? 0xffffu : 0xffffffffu);  // here
  out[t] = in[t];
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 64>>>(in, out);
  return verdict(fetch(out) != -7);
}
