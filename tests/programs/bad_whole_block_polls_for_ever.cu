// expect: deadlock
// A loop with barriers in it, whose flag nobody raises.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  __shared__ int seen;
  for (;;) {                               // here
    if (t == 0) seen = atomicAdd(out, 0);  // here
    __syncthreads();                       // here
    if (seen != 0) break;                  // here
    __syncthreads();                       // here
  }
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 64>>>(in, out);
  return verdict(fetch(out) != -7);
}
