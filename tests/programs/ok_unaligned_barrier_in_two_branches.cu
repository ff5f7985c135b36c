// expect: clean
// Lanes of one warp may come to barrier.sync at different places, and a numbered barrier can count.
#include "program.cuh"

__global__ void mirror(const int* in, int* out) {
  __shared__ int s[64];
  const int t = threadIdx.x;
  s[t] = in[t];
  if (t % 2 == 0) {
    asm volatile("barrier.sync 1;" ::: "memory");
  } else {
    asm volatile("barrier.sync 1; // elsewhere" ::: "memory");
  }
  int odd = 0;
  asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; bar.red.popc.u32 %0, %2, 32, p; }"
               : "=r"(odd)
               : "r"(t % 2), "r"(2 + t / 32));
  out[t] = s[63 - t] + odd - 16;
}

int main() {
  int* out = device_zeros(64);
  mirror<<<1, 64>>>(device_input(64), out);
  return verdict(fetch(out) == 63 % 13 + 1);
}
