// Brent-Kung in place: a tree up and a tree down, with one __syncwarp a level.
#include "lab.hpp"

template <typename Op>
__device__ int warp_scan(int value, int* scratch) {
  const int lane = threadIdx.x % WARP_SIZE;
  scratch[lane] = value;
  __syncwarp();

  // up
  for (int d = 1; d < WARP_SIZE; d *= 2) {
    if ((lane + 1) % (2 * d) == 0) {
      scratch[lane] = Op::combine(scratch[lane - d], scratch[lane]);
    }
    __syncwarp();
  }
  // down
  for (int d = WARP_SIZE / 4; d >= 1; d /= 2) {
    if ((lane + 1) % (2 * d) == d && lane > d) {
      scratch[lane] = Op::combine(scratch[lane - d], scratch[lane]);
    }
    __syncwarp();
  }

  if (lane == 0) return Op::identity;
  return scratch[lane - 1];
}
