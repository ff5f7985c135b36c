// expect: warning uninitialized
// The last elements are never written, yet the host copies them.
#include "program.cuh"

__global__ void fill(int* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

int main() {
  int* out = nullptr;
  int copy[65];
  cudaMalloc(&out, sizeof copy);
  fill<<<65 / 32, 32>>>(out);  // here
  cudaMemcpy(copy, out, sizeof copy, cudaMemcpyDeviceToHost);
  return verdict(copy[0] == 1);
}
