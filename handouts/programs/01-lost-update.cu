// Every thread adds 1 to the same counter.
//
//   atomic   with atomicAdd
//   plain    with +=
#include "00-lesson.hpp"

enum Variant { ATOMIC, PLAIN };

__device__ int counter = 0;

__global__ void count_atomically() { atomicAdd(&counter, 1); }

__global__ void count_plainly() {
  counter += 1;  // a load, an addition and a store
}

__global__ void report(int threads) { printf("%d threads counted to %d\n", threads, counter); }

int main(int argc, char** argv) {
  constexpr int BLOCKS = 4;
  constexpr int THREADS = 64;
  if (choose<Variant>(argc, argv, {"atomic", "plain"}) == ATOMIC) {
    count_atomically<<<BLOCKS, THREADS>>>();
  } else {
    count_plainly<<<BLOCKS, THREADS>>>();
  }
  report<<<1, 1>>>(BLOCKS * THREADS);
  GPU_CHECK(gpuDeviceSynchronize());
}
