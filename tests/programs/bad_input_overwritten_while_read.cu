// expect: global-race
// A fill in another stream overwrites the input of a kernel that may still be reading it.
#include "program.cuh"

__global__ void copy(const int* in, int* out) {
  out[threadIdx.x] = in[threadIdx.x];  // here
}

int main() {
  int* in = device_input(64);
  int* out = device_zeros(64);
  cudaDeviceSynchronize();
  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  copy<<<1, 64, 0, first>>>(in, out);                // here
  cudaMemsetAsync(in + 40, 0, sizeof(int), second);  // here
  return verdict(fetch(out + 40) == 2);
}
