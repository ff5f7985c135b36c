// expect: clean
// The usual way to build an atomic: a plain first guess, which the compare-and-swap corrects.
#include "program.cuh"

__device__ void atomic_multiply(int* address, int factor) {
  int old = *address;
  int assumed;
  do {
    assumed = old;
    old = atomicCAS(address, assumed, assumed * factor % 1009);
  } while (assumed != old);
}

__global__ void kernel(int* product) { atomic_multiply(product, 2); }

int main() {
  int* product = device_input(1);
  kernel<<<2, 40>>>(product);
  int expected = 1;
  for (int i = 0; i < 80; ++i) expected = expected * 2 % 1009;
  return verdict(fetch(product) == expected);
}
