// expect: clean
// Threads reach one barrier through different halves of a condition that holds for all.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  __shared__ int s[64];
  s[t] = in[t];
  for (int round = 0; round < 3; ++round) {
    if (t < 5 || in[0] == 1) __syncthreads();
    if (round == 1 && blockIdx.x == 0) __syncthreads();
  }
  out[t] = s[63 - t];
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 64>>>(in, out);
  return verdict(fetch(out) == 12);
}
