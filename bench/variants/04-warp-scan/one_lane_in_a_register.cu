// Lane 0 scans alone, and keeps the running total in a register.
#include "lab.hpp"

template <typename Op>
__device__ int warp_scan(int value, int* scratch) {
  const int lane = threadIdx.x % WARP_SIZE;
  scratch[lane] = value;
  __syncwarp();
  if (lane == 0) {
    for (int k = 1; k < WARP_SIZE; ++k) scratch[k] = value = Op::combine(value, scratch[k]);
  }
  __syncwarp();
  return lane > 0 ? scratch[lane - 1] : Op::identity;
}
