// expect: warning barrier-divergence
// The idle threads only return.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  __shared__ int s[64];
  if (t >= 40) return;  // here
  s[t] = in[t];
  __syncthreads();  // here
  out[t] = s[39 - t];
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 64>>>(in, out);
  return verdict(fetch(out) == 1);
}
