// expect: global-race
// The default stream does not wait for a non-blocking one.
#include "program.cuh"

__global__ void add_one(int* data) {
  data[threadIdx.x] += 1;  // here
}

int main() {
  int* data = device_input(64);
  cudaDeviceSynchronize();
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  add_one<<<1, 64, 0, stream>>>(data);  // here
  int first = 0;
  cudaMemcpy(&first, data, sizeof(int), cudaMemcpyDeviceToHost);  // here
  return verdict(first == 2);
}
