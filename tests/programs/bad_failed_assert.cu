// expect: crash
// An assert fails in one thread.
#include "program.cuh"

#include <assert.h>

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  assert(in[t] < 13);  // here
  out[t] = 1;
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 64>>>(in, out);
  return verdict(fetch(out) != -7);
}
