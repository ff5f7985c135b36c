// expect: clean
// Barriers that count and combine votes.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  const int count = __syncthreads_count(t % 4 == 0);
  const int all = __syncthreads_and(t < 64) + __syncthreads_and(t < 63);
  const int any = __syncthreads_or(t == 50) + __syncthreads_or(t == 64);
  if (t == 0) *out = count * 100 + all * 10 + any;
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 64>>>(in, out);
  return verdict(fetch(out) == 1611);
}
