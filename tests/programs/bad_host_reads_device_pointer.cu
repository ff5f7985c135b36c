// expect: host-pointer
// The host reads the result without copying it.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  out[t] = in[t];
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 64>>>(in, out);
  const int first = out[0];  // here
  return verdict(first == 1);
}
