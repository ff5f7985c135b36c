// expect: clean
// C++ leaves all this undefined, but nvcc compiles it as it is written, with or without optimising.
#include "program.cuh"

__device__ int from_leader(int value) { return __shfl_sync(0xffffffff, value, 0); }

__device__ int leaders_ticket(int* counter) {
  if (threadIdx.x == 0) return atomicAdd(counter, 1);
}

__device__ int forgets_to_return(int* place) { *place = 5; }

__global__ void broadcast_unset(int* counter, int* out) {
  int ticket;
  if (threadIdx.x == 0) ticket = atomicAdd(counter, 1);
  out[threadIdx.x] = from_leader(ticket);
}

__global__ void broadcast_unreturned(int* counter, int* out) {
  out[threadIdx.x] = from_leader(leaders_ticket(counter));
}

__global__ void ignore_result(int* out) { forgets_to_return(out); }

__global__ void pun(float* real, int* bits, int* out) {
  *real = 1.0f;
  *bits = 0;
  *out = *real == 0.0f;
}

__global__ void saturate(int* out) {
  float huge = 3e10f;
  *out = static_cast<int>(huge);
}

int main() {
  int* counter = device_zeros(1);
  int* out = device_zeros(36);
  broadcast_unset<<<1, 32>>>(counter, out);
  broadcast_unreturned<<<1, 32>>>(counter, out);
  ignore_result<<<1, 1>>>(out + 32);
  pun<<<1, 1>>>(reinterpret_cast<float*>(out + 33), out + 33, out + 34);
  saturate<<<1, 1>>>(out + 35);
  return verdict(fetch(counter) == 2 && fetch(out + 31) == 1 && fetch(out + 32) == 5 &&
                 fetch(out + 34) == 1 && fetch(out + 35) == 2147483647);
}
