// expect: out-of-bounds
// The input is freed before the launch.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  out[t] = in[t];  // here
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  cudaFree(in);  // here
  kernel<<<1, 64>>>(in, out);
  return verdict(fetch(out) != -7);
}
