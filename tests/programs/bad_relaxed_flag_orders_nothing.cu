// expect: global-race
// A relaxed store is atomic, but the data that was written before it may arrive after it.
#include <cuda/atomic>

#include "program.cuh"

__global__ void hand_over(int* data, int* flag) {
  cuda::atomic_ref<int, cuda::thread_scope_device> ready(*flag);
  if (blockIdx.x == 0) {
    data[0] = 42;                                // here
    ready.store(1, cuda::memory_order_relaxed);  // here
  } else {
    ready.wait(0, cuda::memory_order_acquire);  // here
    data[1] = data[0];                          // here
  }
}

int main() {
  int* data = device_zeros(2);
  hand_over<<<2, 1>>>(data, device_zeros(1));
  return verdict(fetch(data + 1) == 42);
}
