// expect: clean
// The host waits before it reads managed memory.
#include "program.cuh"

__global__ void kernel(int* data) { data[threadIdx.x] += 1; }

int main() {
  int* data = nullptr;
  cudaMallocManaged(&data, 64 * sizeof(int));
  for (int i = 0; i < 64; ++i) data[i] = i;
  kernel<<<1, 64>>>(data);
  cudaDeviceSynchronize();
  const int last = data[63];
  return verdict(last == 64);
}
