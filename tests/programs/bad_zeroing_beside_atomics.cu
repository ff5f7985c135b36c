// expect: global-race
// One thread zeroes the sum while other blocks add to it.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  if (blockIdx.x == 0 && t == 0) *out = 0;  // here
  __syncthreads();
  atomicAdd(out, in[t]);  // here
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<2, 64>>>(in, out);
  return verdict(fetch(out) != -7);
}
