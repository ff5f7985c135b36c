// expect: global-race
// A thread clears its input while its own copy may still be reading it.
#include <cuda_pipeline.h>

#include "program.cuh"

__global__ void take(int* in) {
  __shared__ int s[32];
  __pipeline_memcpy_async(&s[threadIdx.x], &in[threadIdx.x], sizeof(int));  // here
  __pipeline_commit();
  in[threadIdx.x] = 0;  // here
  __pipeline_wait_prior(0);
}

int main() {
  take<<<1, 32>>>(device_input(32));
  return verdict(true);
}
