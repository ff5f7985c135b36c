// expect: uninitialized
// The sum does not start at zero.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  int sum;
  for (int i = t; i < 1024; i += 64) sum += in[i];  // here
  out[t] = sum;                                     // here
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 64>>>(in, out);
  return verdict(fetch(out) != -7);
}
