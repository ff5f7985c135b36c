// expect: global-race
// Block 0 takes the lock with no fence after it. That is a race only when block 0 comes second.
#include "program.cuh"

__global__ void add_under_lock(int* lock, int* total) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  if (blockIdx.x != 0) __threadfence();
  *total += 1;  // here
  __threadfence();
  atomicExch(lock, 0);
}

int main() {
  int* total = device_zeros(1);
  add_under_lock<<<2, 1>>>(device_zeros(1), total);
  return verdict(fetch(total) == 2);
}
