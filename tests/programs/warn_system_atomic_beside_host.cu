// expect: warning global-race
// The host and a kernel add to one counter at the same time, both atomically.
#include "program.cuh"

__global__ void add(int* counter) { atomicAdd_system(counter, 1); }  // here

int main() {
  int* counter = nullptr;
  cudaMallocManaged(&counter, sizeof(int));
  *counter = 0;
  add<<<1, 32>>>(counter);
  __sync_fetch_and_add(counter, 1);
  cudaDeviceSynchronize();
  const bool right = *counter == 33;
  cudaFree(counter);
  return verdict(right);
}
