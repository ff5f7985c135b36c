// expect: clean
// 2D fills and copies in every direction leave the gaps between their rows alone, so a kernel in
// another stream may use those.
#include <string.h>

#include "program.cuh"

__global__ void in_gaps(char* bytes) { bytes[threadIdx.x * 11 + 6] = '!'; }

int main() {
  char* bytes = device_zeros<char>(200);
  cudaDeviceSynchronize();
  cudaStream_t other;
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  in_gaps<<<1, 3, 0, other>>>(bytes);

  char rows[3][7] = {"abcdef", "ghijkl", "mnopqr"};
  char packed[3][2] = {};
  cudaMemset2D(bytes, 11, '-', 6, 3);
  cudaMemcpy2D(bytes + 1, 11, rows, 7, 3, 3, cudaMemcpyHostToDevice);
  cudaMemcpy2D(bytes + 100, 13, bytes, 11, 5, 3, cudaMemcpyDeviceToDevice);
  cudaMemcpy2D(rows, 7, bytes + 100, 13, 5, 3, cudaMemcpyDeviceToHost);
  cudaMemcpy2D(packed, 2, rows, 7, 2, 3, cudaMemcpyHostToHost);
  cudaDeviceSynchronize();
  return verdict(memcmp(rows, "-abc-f\0-ghi-l\0-mno-r", sizeof rows) == 0 &&
                 memcmp(packed, "-a-g-m", sizeof packed) == 0 && fetch(bytes + 17) == '!');
}
