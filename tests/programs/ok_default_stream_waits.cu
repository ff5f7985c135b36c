// expect: clean
// The default stream waits for an ordinary one.
#include "program.cuh"

__global__ void add_one(int* data) { data[threadIdx.x] += 1; }

int main() {
  int* data = device_input(64);
  cudaDeviceSynchronize();
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamDefault);
  add_one<<<1, 64, 0, stream>>>(data);
  int first = 0;
  cudaMemcpy(&first, data, sizeof(int), cudaMemcpyDeviceToHost);
  return verdict(first == 2);
}
