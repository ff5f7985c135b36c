// Each step joins a lane to three earlier ones.
#include "lab.hpp"

template <typename Op>
__device__ int warp_scan(int value, int* scratch) {
  const int lane = threadIdx.x % WARP_SIZE;
  scratch[lane] = value;
  __syncwarp();
  for (int distance = 1; distance < WARP_SIZE; distance *= 4) {
    for (int k = 1; k < 4; ++k) {
      if (lane >= k * distance) value = Op::combine(scratch[lane - k * distance], value);
    }
    __syncwarp();
    scratch[lane] = value;
    __syncwarp();
  }
  return lane > 0 ? scratch[lane - 1] : Op::identity;
}
