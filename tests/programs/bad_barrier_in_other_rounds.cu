// expect: barrier-divergence
// All threads reach the one barrier, but in different rounds of the loop.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  for (int round = 0; round < 2; ++round) {
    if (t % 2 == round) {  // here
      __syncthreads();     // here
    }
  }
  out[t] = in[t];
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 64>>>(in, out);
  return verdict(fetch(out) != -7);
}
