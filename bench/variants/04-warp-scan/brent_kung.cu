// The work-efficient scan: a tree up, and a tree down.
#include "lab.hpp"

template <typename Op>
__device__ int warp_scan(int value, int* scratch) {
  const int lane = threadIdx.x % WARP_SIZE;
  scratch[lane] = value;
  __syncwarp();
  for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
    const int k = 2 * distance * (lane + 1) - 1;
    if (k < WARP_SIZE) scratch[k] = Op::combine(scratch[k - distance], scratch[k]);
    __syncwarp();
  }
  for (int distance = WARP_SIZE / 4; distance > 0; distance /= 2) {
    const int k = 2 * distance * (lane + 1) - 1 + distance;
    if (k < WARP_SIZE) scratch[k] = Op::combine(scratch[k - distance], scratch[k]);
    __syncwarp();
  }
  return lane > 0 ? scratch[lane - 1] : Op::identity;
}
