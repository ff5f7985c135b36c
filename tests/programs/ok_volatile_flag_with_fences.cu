// expect: clean
// The first block waits for a later one, through a helper that reads a volatile flag.
#include "program.cuh"

__device__ bool is_raised(const volatile int* flag) { return *flag != 0; }

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  if (t != 0) return;
  if (blockIdx.x == 3) {
    out[1] = in[4];
    __threadfence();
    *static_cast<volatile int*>(out + 2) = 1;
  } else if (blockIdx.x == 0) {
    int tries = 0;
    while (!is_raised(out + 2)) ++tries;
    __threadfence();
    out[0] = tries >= 0 ? out[1] : 0;
  }
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<4, 32>>>(in, out);
  return verdict(fetch(out) == 5);
}
