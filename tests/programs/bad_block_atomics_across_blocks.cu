// expect: global-race
// Atomics of block scope, used by two blocks.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  atomicAdd_block(out, in[t]);  // here
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<2, 64>>>(in, out);
  return verdict(fetch(out) != -7);
}
