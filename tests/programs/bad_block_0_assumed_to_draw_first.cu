// expect: uninitialized
// Block 0 starts the total, as if it were sure to get the lock first.
#include "program.cuh"

__global__ void add_under_lock(int* lock, int* total) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *total = blockIdx.x == 0 ? 1 : *total + 1;  // here
  __threadfence();
  atomicExch(lock, 0);
}

int main() {
  int* total = nullptr;
  cudaMalloc(&total, sizeof(int));
  add_under_lock<<<3, 1>>>(device_zeros(1), total);
  return verdict(fetch(total) == 3);
}
