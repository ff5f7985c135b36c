// expect: out-of-bounds
// A function with no local memory of its own writes just past its caller's.
#include "program.cuh"

__device__ void set(int* array, int index) {
  array[index] = 1;  // here
}

__global__ void kernel() {
  int pair[2];
  set(pair, 14);
}

int main() {
  kernel<<<1, 32>>>();
  return verdict(true);
}
