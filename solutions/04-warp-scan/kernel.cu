// The Hillis-Steele scan: in each step a lane takes in what the lane `distance` before it has
// gathered, so the stretch that it covers doubles.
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
    // No lane may overwrite its slot until the old value has been read...
    __syncwarp();
    scratch[lane] = value;
    // ...and no lane may read on until the new value is there.
    __syncwarp();
  }

  // A lane's exclusive scan is the inclusive scan of the lane before it.
  return lane > 0 ? scratch[lane - 1] : Op::identity;
}
