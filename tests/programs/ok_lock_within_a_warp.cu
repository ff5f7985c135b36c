// expect: clean
// The lanes of a warp take turns at a lock, so the winner must run while the others spin.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  while (atomicCAS(out + 1, 0, 1) != 0) {
  }
  __threadfence();
  *out += in[t];
  __threadfence();
  atomicExch(out + 1, 0);
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<2, 64>>>(in, out);
  return verdict(fetch(out) == 2 * input_sum(64));
}
