// The work-efficient scan, in which a lane works on its own slot.
#include "lab.hpp"

template <typename Op>
__device__ int warp_scan(int value, int* scratch) {
  const int lane = threadIdx.x % WARP_SIZE;
  scratch[lane] = value;
  __syncwarp();
  for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
    if ((lane + 1) % (2 * distance) == 0)
      scratch[lane] = Op::combine(scratch[lane - distance], scratch[lane]);
    __syncwarp();
  }
  for (int distance = WARP_SIZE / 4; distance > 0; distance /= 2) {
    if (lane > distance && (lane + 1) % (2 * distance) == distance)
      scratch[lane] = Op::combine(scratch[lane - distance], scratch[lane]);
    __syncwarp();
  }
  return lane > 0 ? scratch[lane - 1] : Op::identity;
}
