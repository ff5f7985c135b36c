// expect: warp-mask
// The last warp has four lanes, and adds what it shuffles from the others.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  int v = in[t];
  for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(0xffffffffu, v, d);  // here
  if (t % 32 == 0) atomicAdd(out, v);
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 36>>>(in, out);
  return verdict(fetch(out) != -7);
}
