// expect: barrier-divergence
// One line is reached through different calls, which makes two barriers.
#include "program.cuh"

__device__ void wait() {
  __syncthreads();  // here
}

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  if (t < 32) {
    wait();  // here
    out[t] = 1;
  } else {
    wait();  // here
    out[t] = 2;
  }
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 64>>>(in, out);
  return verdict(fetch(out) != -7);
}
