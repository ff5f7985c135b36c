// expect: clean
// Whichever lanes are together elect one to add for all.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  if (in[t] % 2 == 1) {
    const unsigned active = __activemask();
    const int leader = __ffs(active) - 1;
    int first = 0;
    if (t % 32 == leader) first = atomicAdd(out, __popc(active));
    first = __shfl_sync(active, first, leader);
    out[1 + first + __popc(active & ((1u << t % 32) - 1))] = t;
  }
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 64>>>(in, out);
  return verdict(fetch(out) == 34);
}
