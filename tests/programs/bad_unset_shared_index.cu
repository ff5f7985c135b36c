// expect: uninitialized
// An unset shared counter chooses where to store.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  __shared__ int count;
  const int slot = atomicAdd(&count, 1);  // here
  out[slot & 63] = 1;                     // here
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 1>>>(in, out);
  return verdict(fetch(out) != -7);
}
