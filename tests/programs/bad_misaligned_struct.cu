// expect: misaligned
// Aligned to 8 bytes is not enough for a type of 16 that is the program's own.
#include "program.cuh"

struct __align__(16) Pair {
  double first, second;
};

__global__ void kernel(const int* in, Pair* out) {
  out[0] = *reinterpret_cast<const Pair*>(in + 2);  // here
}

int main() {
  Pair* out = device_zeros<Pair>(1);
  kernel<<<1, 1>>>(device_input(8), out);
  return verdict(fetch(out).first != -7);
}
