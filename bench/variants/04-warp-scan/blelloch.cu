// Blelloch's exclusive scan, to which each lane then adds its own value.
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
  if (lane == 0) scratch[WARP_SIZE - 1] = Op::identity;
  __syncwarp();
  for (int distance = WARP_SIZE / 2; distance > 0; distance /= 2) {
    const int k = 2 * distance * (lane + 1) - 1;
    if (k < WARP_SIZE) {
      const int left = scratch[k - distance];
      scratch[k - distance] = scratch[k];
      scratch[k] = Op::combine(scratch[k], left);
    }
    __syncwarp();
  }
  const int before = scratch[lane];
  scratch[lane] = Op::combine(before, value);
  return before;
}
