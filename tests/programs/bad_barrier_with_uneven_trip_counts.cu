// expect: barrier-divergence
// Some threads leave the loop a round early, and go on.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  int sum = 0;
  for (int i = t; i < 100; i += 64) {  // here
    sum += in[i];
    __syncthreads();  // here
  }
  atomicAdd(out, sum);
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 64>>>(in, out);
  return verdict(fetch(out) != -7);
}
