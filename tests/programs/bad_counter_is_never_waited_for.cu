// expect: global-race
// The highest block takes itself for the last, and only happens to be.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  if (t != 0) return;
  out[2 + blockIdx.x] = in[blockIdx.x];  // here
  __threadfence();
  atomicAdd(out + 1, 1);
  __threadfence();
  if (blockIdx.x == 1) out[0] = out[2] + out[3];  // here
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<2, 64>>>(in, out);
  return verdict(fetch(out) != -7);
}
