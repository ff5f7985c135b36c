// The baseline to beat: lane 0 scans the values one after another, as a CPU would. It is right, and
// does the least possible work, but all the other lanes stand idle.
#include "lab.hpp"

template <typename Op>
__device__ int warp_scan(int value, int* scratch) {
  const int lane = threadIdx.x % WARP_SIZE;
  scratch[lane] = value;
  __syncwarp();

  if (lane == 0) {
    for (int k = 1; k < WARP_SIZE; ++k) {
      scratch[k] = Op::combine(scratch[k - 1], scratch[k]);
    }
  }
  __syncwarp();

  return lane > 0 ? scratch[lane - 1] : Op::identity;
}
