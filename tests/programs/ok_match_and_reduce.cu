// expect: clean
// Match, reduce and vote intrinsics.
#include "program.cuh"

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  const unsigned peers = __match_any_sync(0xffffffffu, t % 4);
  const int sum = __reduce_add_sync(peers, t);
  const int uniform = __all_sync(0xffffffffu, __popc(peers) == 8) + __any_sync(0xffffffffu, t > 31);
  out[t] = sum * 10 + uniform + __reduce_min_sync(0xffffffffu, -t);
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<1, 32>>>(in, out);
  return verdict(fetch(out + 1) == 1201 - 31);
}
