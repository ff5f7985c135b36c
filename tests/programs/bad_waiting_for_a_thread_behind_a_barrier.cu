// expect: deadlock
// The thread that would raise the flag waits at a barrier for the one that spins.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  volatile int* flag = out;
  if (t == 0) {
    while (*flag == 0) {
    }  // here
  }
  __syncthreads();  // here
  if (t == 40) *flag = 1;
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 64>>>(in, out);
  return verdict(fetch(out) != -7);
}
