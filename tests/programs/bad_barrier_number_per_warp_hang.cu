// expect: deadlock
// Each warp waits for the whole block at a barrier of its own, so neither barrier ever fills.
#include "program.cuh"

__global__ void meet() {
  asm volatile("bar.sync %0;" ::"r"(1 + threadIdx.x / 32) : "memory");  // here
}

int main() {
  meet<<<1, 64>>>();
  return verdict(true);
}
