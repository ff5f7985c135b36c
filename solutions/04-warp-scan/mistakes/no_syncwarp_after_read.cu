// expect: shared-race race-in-warp
// A lane can overwrite its slot before its neighbour has read the old value.
#include "lab.hpp"

template <typename Op>
__device__ int warp_scan(int value, int* scratch) {
  const int lane = threadIdx.x % WARP_SIZE;
  scratch[lane] = value;
  __syncwarp();

  for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
    if (lane >= distance) {
      value = Op::combine(scratch[lane - distance], value);
    }
    scratch[lane] = value;
    __syncwarp();
  }

  return lane > 0 ? scratch[lane - 1] : Op::identity;
}
