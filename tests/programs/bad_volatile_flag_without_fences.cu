// expect: global-race
// The flag is fine, but nothing orders the data that it announces.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  volatile int* flag = out + 2;
  if (t != 0) return;
  if (blockIdx.x == 1) {
    out[1] = in[4];  // here
    *flag = 1;
  } else {
    while (*flag == 0) {
    }
    out[0] = out[1];  // here
  }
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<2, 64>>>(in, out);
  return verdict(fetch(out) != -7);
}
