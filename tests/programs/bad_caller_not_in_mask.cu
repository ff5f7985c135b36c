// expect: warp-mask
// The upper lanes call with a mask that leaves them out.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  out[t] = __shfl_sync(0xffffu, in[t], 0);  // here
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 64>>>(in, out);
  return verdict(fetch(out) != -7);
}
