// expect: clean
// Lanes return early, and what is shuffled from them is never used.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  if (t >= 20) return;
  int v = in[t];
  for (int d = 16; d > 0; d /= 2) {
    const int other = __shfl_down_sync(0xffffffffu, v, d);
    v += t + d < 20 ? other : 0;
  }
  if (t == 0) *out = v;
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 32>>>(in, out);
  return verdict(fetch(out) == input_sum(20));
}
