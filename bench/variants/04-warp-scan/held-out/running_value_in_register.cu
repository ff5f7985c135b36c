// Hillis-Steele with the lane's own value in a register, and two __syncwarp calls a step.
#include "lab.hpp"

template <typename Op>
__device__ int warp_scan(int value, int* scratch) {
  const int lane = threadIdx.x % WARP_SIZE;
  scratch[lane] = value;
  __syncwarp();

  for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
    if (lane >= distance) value = Op::combine(scratch[lane - distance], value);
    __syncwarp();
    scratch[lane] = value;
    __syncwarp();
  }

  return lane == 0 ? Op::identity : scratch[lane - 1];
}
