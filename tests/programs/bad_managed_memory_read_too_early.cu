// expect: global-race
// The host reads managed memory without waiting for the kernel.
#include "program.cuh"

__global__ void kernel(int* data) {
  data[threadIdx.x] += 1;  // here
}

int main() {
  int* data = nullptr;
  cudaMallocManaged(&data, 64 * sizeof(int));
  for (int i = 0; i < 64; ++i) data[i] = i;
  kernel<<<1, 64>>>(data);    // here
  const int last = data[63];  // here
  return verdict(last == 64);
}
