// expect: out-of-bounds
// The copy is longer than the allocation.
#include "program.cuh"

int main() {
  int host[64] = {};
  int* device = nullptr;
  cudaMalloc(&device, 64);                                         // here
  cudaMemcpy(device, host, sizeof(host), cudaMemcpyHostToDevice);  // here
  return verdict(true);
}
