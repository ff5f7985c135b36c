// expect: deadlock
// The second thread to want the lock waits for ever, counting its tries.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  int tries = 0;
  while (atomicCAS(out + 1, 0, 1) != 0) ++tries;  // here
  out[2 + t] = tries;
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 64>>>(in, out);
  return verdict(fetch(out) != -7);
}
