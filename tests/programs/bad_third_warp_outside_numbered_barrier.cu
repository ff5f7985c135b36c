// expect: shared-race
// Three warps read a value, but only two of them meet the writer before it is overwritten.
#include "program.cuh"

__global__ void relay(int* out) {
  __shared__ int value;
  const int warp = threadIdx.x / 32;
  if (threadIdx.x == 0) value = 1;
  __syncthreads();
  if (warp != 3) out[threadIdx.x] = value;  // here
  if (warp != 1) asm volatile("bar.sync 1, 96;" ::: "memory");
  if (threadIdx.x == 96) value = 2;  // here
}

int main() {
  relay<<<1, 128>>>(device_zeros(128));
  return verdict(true);
}
