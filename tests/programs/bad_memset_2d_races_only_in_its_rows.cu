// expect: global-race
// A 2D fill overlaps two kernels in another stream. One keeps to the gaps between the rows, and the
// other writes in the last row.
#include "program.cuh"

__global__ void in_gaps(int* cells) { cells[threadIdx.x * 8 + 6] = 1; }
__global__ void in_last_row(int* cells) { cells[3 * 8 + 5] = 1; }  // here

int main() {
  int* cells = device_zeros(4 * 8);
  cudaDeviceSynchronize();
  cudaStream_t other;
  cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
  cudaMemset2DAsync(cells, 8 * sizeof(int), 0, 6 * sizeof(int), 4);
  in_gaps<<<1, 4, 0, other>>>(cells);
  in_last_row<<<1, 1, 0, other>>>(cells);
  return verdict(true);
}
