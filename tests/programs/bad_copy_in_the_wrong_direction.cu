// expect: host-pointer
// The destination and the source are swapped.
#include "program.cuh"

int main() {
  int host = 0;
  int* device = device_input(1);
  cudaMemcpy(device, &host, sizeof(int), cudaMemcpyDeviceToHost);  // here
  return verdict(host == 1);
}
