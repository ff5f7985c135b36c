// expect: clean
// An inner loop goes through the same states again and again, but the outer one moves on.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  int sum = 0;
  for (int i = 0; i < 3000; ++i) {
    for (int j = 0; j < in[0]; ++j) sum += in[j];
  }
  out[t] = sum;
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 64>>>(in, out);
  return verdict(fetch(out) == 3000);
}
