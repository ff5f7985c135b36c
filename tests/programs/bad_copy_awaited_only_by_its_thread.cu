// expect: shared-race
// Each thread waits for its own copy, and then reads another's.
#include <cuda_pipeline.h>

#include "program.cuh"

__global__ void mirror(const int* in, int* out) {
  __shared__ int s[64];
  const int t = threadIdx.x;
  __pipeline_memcpy_async(&s[t], &in[t], sizeof(int));  // here
  __pipeline_commit();
  __pipeline_wait_prior(0);
  out[t] = s[63 - t];  // here
}

int main() {
  int* out = device_zeros(64);
  mirror<<<1, 64>>>(device_input(64), out);
  return verdict(fetch(out) == 63 % 13 + 1);
}
