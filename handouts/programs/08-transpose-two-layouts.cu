// Why is there a barrier between the two layouts? A block of 8 by 8 threads fills a tile along its
// rows, and reads it down its columns. The first row of the result is shown.
//
//   barrier      with a barrier between the two
//   no-barrier   without
#include "00-lesson.hpp"

enum Variant { BARRIER, NO_BARRIER };

constexpr int SIDE = 8;

__global__ void turn_over(Variant variant, int* result) {
  __shared__ int tile[SIDE][SIDE];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  tile[y][x] = 10 * y + x;
  if (variant == BARRIER) {
    __syncthreads();
  }
  result[y * SIDE + x] = tile[x][y];
}

int main(int argc, char** argv) {
  const Variant variant = choose<Variant>(argc, argv, {"barrier", "no-barrier"});
  int* result = nullptr;
  GPU_CHECK(gpuMalloc(&result, SIDE * SIDE * sizeof(int)));
  turn_over<<<1, dim3(SIDE, SIDE)>>>(variant, result);
  show("first row", result);
  GPU_CHECK(gpuFree(result));
}
