// expect: warp-mask
// The mask names lanes that go around the call and carry on.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  __shared__ int s[32];
  s[t] = in[t];
  __syncwarp();
  for (int d = 16; d > 0; d /= 2) {
    if (t < d) {  // here
      s[t] += s[t + d];
      __syncwarp();  // here
    }
  }
  if (t == 0) *out = s[0];
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 32>>>(in, out);
  return verdict(fetch(out) != -7);
}
