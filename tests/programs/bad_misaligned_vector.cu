// expect: misaligned
// A vector is loaded from the third element on, which is aligned only for half of it.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  const int4 v = reinterpret_cast<const int4*>(in + 2)[t];  // here
  out[t] = v.x + v.y + v.z + v.w;
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 64>>>(in, out);
  return verdict(fetch(out) != -7);
}
