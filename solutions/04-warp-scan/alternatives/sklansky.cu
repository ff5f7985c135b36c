// Sklansky's scan: in groups of 2, 4, 8, ... lanes, the upper half takes in the total of the lower.
// Only upper halves are written and only lower halves read, so one __syncwarp a step is enough.
#include "lab.hpp"

template <typename Op>
__device__ int warp_scan(int value, int* scratch) {
  const unsigned lane = threadIdx.x % WARP_SIZE;
  scratch[lane] = value;
  __syncwarp();

  for (unsigned half = 1; half < WARP_SIZE; half *= 2) {
    if (lane & half) {
      const unsigned last_of_lower_half = (lane & ~(half - 1)) - 1;
      value = Op::combine(scratch[last_of_lower_half], value);
      scratch[lane] = value;
    }
    __syncwarp();
  }

  return lane == 0 ? Op::identity : scratch[lane - 1];
}
