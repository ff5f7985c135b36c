// expect: warp-mask
// Eight lanes add up as if there were 32. The sum is right only if the absent ones yield 0.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  if (threadIdx.x >= 8) return;
  int sum = in[threadIdx.x];
  for (int distance = 16; distance > 0; distance /= 2)
    sum += __shfl_down_sync(0xff, sum, distance);  // here
  if (threadIdx.x == 0) *out = sum;
}

int main() {
  int* out = device_zeros(1);
  kernel<<<1, 32>>>(device_input(8), out);
  return verdict(fetch(out) == input_sum(8));
}
