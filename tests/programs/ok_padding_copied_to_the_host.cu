// expect: clean
// Every field is written. Only the padding between them is not.
#include "program.cuh"

struct Found {
  int value;
  long long position;
};

__global__ void fill(Found* out) {
  out[threadIdx.x].value = 1;
  out[threadIdx.x].position = threadIdx.x;
}

int main() {
  Found* out = nullptr;
  Found copy[32];
  cudaMalloc(&out, sizeof copy);
  fill<<<1, 32>>>(out);
  cudaMemcpy(copy, out, sizeof copy, cudaMemcpyDeviceToHost);
  return verdict(copy[31].position == 31);
}
