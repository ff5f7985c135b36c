// expect: clean
// Every block is resident, so a barrier across them works.
#include "program.cuh"

__device__ int arrived;

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  const int i = blockIdx.x * 64 + t;
  out[512 + i] = in[i];
  __threadfence();
  __syncthreads();
  if (t == 0) {
    atomicAdd(&arrived, 1);
    while (atomicAdd(&arrived, 0) < gridDim.x) {
    }
    __threadfence();
  }
  __syncthreads();
  out[i] = out[512 + 511 - i];
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<8, 64>>>(in, out);
  return verdict(fetch(out) == 511 % 13 + 1);
}
