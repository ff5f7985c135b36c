// expect: invalid-launch
// The division rounds down to no blocks.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  out[t] = in[t];
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<40 / 64, 64>>>(in, out);  // here
  return verdict(fetch(out) != -7);
}
