// expect: deadlock
// An mbarrier awaits more arrivals than the block has threads.
#include "program.cuh"

__global__ void meet() {
  __shared__ unsigned long long barrier;
  const unsigned address = __cvta_generic_to_shared(&barrier);
  if (threadIdx.x == 0)
    asm volatile("mbarrier.init.shared.b64 [%0], 65;" ::"r"(address) : "memory");
  __syncthreads();
  unsigned long long state = 0;
  asm volatile("mbarrier.arrive.shared.b64 %0, [%1];" : "=l"(state) : "r"(address) : "memory");
  for (int is_over = 0; is_over == 0;) {
    asm volatile(  // here
        "{ .reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2; selp.s32 %0, 1, 0, p; }"
        : "=r"(is_over)
        : "r"(address), "l"(state)  // here, for nvcc
        : "memory");
  }
}

int main() {
  meet<<<1, 64>>>();
  return verdict(true);
}
