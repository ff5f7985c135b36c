// expect: global-race
// A fence of block scope does not reach another block.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  if (t != 0) return;
  if (blockIdx.x == 1) {
    out[1] = in[4];  // here
    __threadfence_block();
    atomicExch(out + 2, 1);
  } else {
    while (atomicAdd(out + 2, 0) == 0) {
    }
    __threadfence_block();
    out[0] = out[1];  // here
  }
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<2, 64>>>(in, out);
  return verdict(fetch(out) != -7);
}
