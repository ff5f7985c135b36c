// Hillis-Steele that reads both operands from scratch, syncs, and writes under a second guard.
#include "lab.hpp"

template <typename Op>
__device__ int warp_scan(int value, int* scratch) {
  const int lane = threadIdx.x % WARP_SIZE;
  scratch[lane] = value;
  __syncwarp();

  int offset = 1;
  while (offset < WARP_SIZE) {
    int left = Op::identity;
    int right = scratch[lane];
    if (lane >= offset) {
      left = scratch[lane - offset];
    }
    __syncwarp();
    if (lane >= offset) {
      scratch[lane] = Op::combine(left, right);
    }
    __syncwarp();
    offset = offset * 2;
  }

  int exclusive = Op::identity;
  if (lane > 0) exclusive = scratch[lane - 1];
  __syncwarp();
  return exclusive;
}
