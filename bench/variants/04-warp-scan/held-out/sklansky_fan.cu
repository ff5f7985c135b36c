// Sklansky scan: upper halves read the last slot of their lower half, so one sync a step will do.
#include "lab.hpp"

template <typename Op>
__device__ int warp_scan(int value, int* scratch) {
  const unsigned lane = threadIdx.x % WARP_SIZE;
  int before = Op::identity;
  scratch[lane] = value;

#pragma unroll
  for (unsigned half = 1; half < WARP_SIZE; half <<= 1) {
    __syncwarp();
    // The slots that are read belong to lanes that do not write in this step.
    if (lane & half) {
      const int lower = scratch[(lane & ~(half - 1)) - 1];
      before = Op::combine(lower, before);
      value = Op::combine(lower, value);
      scratch[lane] = value;
    }
  }
  __syncwarp();
  return before;
}
