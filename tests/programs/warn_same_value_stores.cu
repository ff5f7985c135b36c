// expect: warning shared-race
// Many threads raise one flag with plain stores.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  __shared__ int found;
  if (t == 0) found = 0;
  __syncthreads();
  if (in[t] > 5) found = 1;  // here
  __syncthreads();
  out[t] = found;
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 64>>>(in, out);
  return verdict(fetch(out) == 1);
}
