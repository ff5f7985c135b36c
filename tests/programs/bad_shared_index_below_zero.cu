// expect: out-of-bounds
// Thread 0 has no left neighbour, though another array lies there on a GPU.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  __shared__ int before[64];
  __shared__ int s[64];
  before[t] = s[t] = in[t];
  __syncthreads();
  out[t] = before[t] + s[t - 1];  // here
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 64>>>(in, out);
  return verdict(fetch(out) != -7);
}
