// Brent and Kung's scan, with a sweep up and a sweep down in the scratch slots.
#include "lab.hpp"

template <typename Op>
__device__ int warp_scan(int value, int* scratch) {
  const int lane = threadIdx.x % WARP_SIZE;
  scratch[lane] = value;
  __syncwarp();
  for (int d = 1; d < WARP_SIZE; d *= 2) {
    if ((lane + 1) % (2 * d) == 0) {
      value = Op::combine(scratch[lane - d], value);
      scratch[lane] = value;
    }
    __syncwarp();
  }
  for (int d = WARP_SIZE / 4; d > 0; d /= 2) {
    if (lane > d && (lane + 1) % (2 * d) == d) {
      value = Op::combine(scratch[lane - d], value);
      scratch[lane] = value;
    }
    __syncwarp();
  }
  if (lane == 0) return Op::identity;
  return scratch[lane - 1];
}
