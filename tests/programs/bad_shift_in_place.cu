// expect: global-race
// Every element is read once, in order, before one block overwrites another block's input.
#include "program.cuh"

__global__ void shift(int* data) {
  const int value = data[blockIdx.x * 32 + threadIdx.x];     // here
  if (blockIdx.x == 1 && threadIdx.x == 7) data[7] = value;  // here
}

int main() {
  int* data = device_input(64);
  shift<<<2, 32>>>(data);
  return verdict(fetch(data + 7) == 1);
}
