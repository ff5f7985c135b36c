// expect: warp-mask
// A shuffle's width is taken to be the number of lanes that hold a value.
#include "program.cuh"

__global__ void sum_of_24(const int* in, int* out) {
  int sum = threadIdx.x < 24 ? in[threadIdx.x] : 0;
  for (int distance = 16; distance > 0; distance /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, distance, 24);  // here
  if (threadIdx.x == 0) *out = sum;
}

int main() {
  int* out = device_zeros(1);
  sum_of_24<<<1, 32>>>(device_input(24), out);
  return verdict(fetch(out) == input_sum(24));
}
