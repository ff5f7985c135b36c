// expect: barrier-divergence
// A count of threads must be a multiple of the warp width.
#include "program.cuh"

__global__ void meet() {
  asm volatile("bar.sync 1, 48;" ::: "memory");  // here
}

int main() {
  meet<<<1, 48>>>();
  return verdict(true);
}
