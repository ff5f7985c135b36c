// expect: out-of-bounds
// An index runs off one local array, but stays within the memory of its thread.
#include "program.cuh"

__global__ void kernel(int* out, int count) {
  int before[8] = {}, values[8], after[8] = {};
  for (int i = 0; i < count; ++i) values[i] = i;  // here
  *out = before[count % 8] + values[count % 8] + after[count % 8];
}

int main() {
  kernel<<<1, 1>>>(device_zeros(1), 9);
  return verdict(true);
}
