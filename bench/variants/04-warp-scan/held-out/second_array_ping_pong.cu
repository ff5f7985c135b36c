// Hillis-Steele between scratch and a second shared array, with one __syncwarp a step.
#include "lab.hpp"

template <typename Op>
__device__ int warp_scan(int value, int* scratch) {
  __shared__ int spare[BLOCK_SIZE];
  const int lane = threadIdx.x % WARP_SIZE;
  int* src = scratch;
  int* dst = spare + (threadIdx.x - lane);
  src[lane] = value;
  __syncwarp();

  for (int d = 1; d < WARP_SIZE; d <<= 1) {
    dst[lane] = lane >= d ? Op::combine(src[lane - d], src[lane]) : src[lane];
    __syncwarp();
    int* tmp = src;
    src = dst;
    dst = tmp;
  }

  // After an odd number of steps the result is in the spare array.
  if (src != scratch) scratch[lane] = src[lane];
  __syncwarp();
  return lane > 0 ? scratch[lane - 1] : Op::identity;
}
