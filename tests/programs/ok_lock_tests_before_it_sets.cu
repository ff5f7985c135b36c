// expect: clean
// A test-and-test-and-set lock spins on a volatile read, and only then tries to swap.
#include "program.cuh"

__device__ int busy;

__global__ void count(int* total) {
  if (threadIdx.x != 0) return;
  do {
    while (*static_cast<volatile int*>(&busy) != 0) {
    }
  } while (atomicCAS(&busy, 0, 1) != 0);
  __threadfence();
  *total += 1;
  __threadfence();
  atomicExch(&busy, 0);
}

int main() {
  int* total = device_zeros(1);
  count<<<8, 64>>>(total);
  return verdict(fetch(total) == 8);
}
