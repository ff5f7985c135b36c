// expect: uninitialized
// Half of a local array is never set.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  int limits[4];
  for (int i = 0; i < 2; ++i) limits[i] = in[i];
  if (in[t] > limits[t % 4]) out[t] = 1;  // here
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 64>>>(in, out);
  return verdict(fetch(out) != -7);
}
