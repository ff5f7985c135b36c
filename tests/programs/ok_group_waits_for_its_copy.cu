// expect: clean
// A group's wait() finishes its copy for all of it.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>

#include "program.cuh"

namespace cg = cooperative_groups;

__global__ void mirror(const int* in, int* out) {
  __shared__ int s[64];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, s, in, sizeof s);
  cg::wait(block);
  out[threadIdx.x] = s[63 - threadIdx.x];
}

int main() {
  int* out = device_zeros(64);
  mirror<<<1, 64>>>(device_input(64), out);
  return verdict(fetch(out) == 63 % 13 + 1);
}
