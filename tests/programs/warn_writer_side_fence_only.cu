// expect: warning global-race
// The last block has no fence after it learns that it is last, and resets the counter.
#include "program.cuh"

__device__ unsigned done;

__global__ void kernel(const int* in, int* out) {
  const int t = threadIdx.x;
  __shared__ bool last;
  volatile int* partial = out + 1;
  if (t == 0) {
    partial[blockIdx.x] = in[blockIdx.x];  // here
    __threadfence();
    last = atomicInc(&done, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (last && t == 0) {
    int sum = 0;
    for (int b = 0; b < gridDim.x; ++b) sum += partial[b];  // here
    out[0] = sum;
    done = 0;
  }
}

int main() {
  int* in = device_input(1024);
  int* out = device_zeros(1024);
  kernel<<<8, 64>>>(in, out);
  return verdict(fetch(out) == input_sum(8));
}
