// The lanes take turns, each adding its neighbour's result.
#include "lab.hpp"

template <typename Op>
__device__ int warp_scan(int value, int* scratch) {
  const int lane = threadIdx.x % WARP_SIZE;
  scratch[lane] = value;
  __syncwarp();
  for (int k = 1; k < WARP_SIZE; ++k) {
    if (lane == k) scratch[k] = Op::combine(scratch[k - 1], value);
    __syncwarp();
  }
  return lane > 0 ? scratch[lane - 1] : Op::identity;
}
