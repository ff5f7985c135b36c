// expect: warp-mask
// Named lanes skip the vote and wait at a block barrier.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  int votes = 0;
  if (t % 32 < 8) votes = __ballot_sync(0xffffffffu, in[t] > 3);  // here
  __syncthreads();                                                // here
  out[t] = votes;
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 64>>>(in, out);
  return verdict(fetch(out) != -7);
}
