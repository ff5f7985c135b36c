// expect: clean
// Warp operations match by mask, wherever they are called.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  __shared__ int s[32];
  if (t % 2 == 0) {
    s[t] = in[t];
    __syncwarp();
  } else {
    s[t] = -in[t];
    __syncwarp();
  }
  out[t] = s[t ^ 1];
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 32>>>(in, out);
  return verdict(fetch(out) == -2);
}
