// expect: barrier-divergence
// Two pairs of warps use one barrier number, so any two of the four can be let through together.
#include "program.cuh"

__global__ void pairs() {
  asm volatile("bar.sync 1, 64;" ::: "memory");  // here
}

int main() {
  pairs<<<1, 128>>>();
  return verdict(true);
}
