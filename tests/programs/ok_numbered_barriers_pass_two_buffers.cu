// expect: clean
// One warp fills two buffers in turn, and another empties them. Each has a "full" and an "empty"
// barrier.
#include "program.cuh"

__device__ void arrive(int number) { asm volatile("bar.arrive %0, 64;" ::"r"(number) : "memory"); }
__device__ void wait(int number) { asm volatile("bar.sync %0, 64;" ::"r"(number) : "memory"); }

__global__ void add_rows(const int* in, int* out, int rows) {
  __shared__ int buffers[2][32];
  const int lane = threadIdx.x % 32;
  int sum = 0;
  for (int row = 0; row < rows; ++row) {
    const int full = 1 + row % 2, empty = 3 + row % 2;
    if (threadIdx.x < 32) {
      if (row >= 2) wait(empty);
      buffers[row % 2][lane] = in[row * 32 + lane];
      arrive(full);
    } else if (threadIdx.x < 64) {
      wait(full);
      sum += buffers[row % 2][31 - lane];
      if (row + 2 < rows) arrive(empty);
    }
  }
  atomicAdd(out, sum);
}

int main() {
  int* out = device_zeros(1);
  add_rows<<<1, 96>>>(device_input(7 * 32), out, 7);
  return verdict(fetch(out) == input_sum(7 * 32));
}
