// expect: clean
// Garbage is read and added up, but never used.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  __shared__ int s[64];
  if (t < 40) s[t] = in[t];
  __syncthreads();
  int v = s[t] + 1;
  out[t] = t < 40 ? v : 0;
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 64>>>(in, out);
  return verdict(fetch(out + 1) == 3);
}
