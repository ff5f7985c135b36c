// Hillis-Steele through a volatile pointer, in which idle lanes write nothing.
// also: UNROLLED=false
#include "lab.hpp"

constexpr bool UNROLLED = true;

template <typename Op>
__device__ int warp_scan(int value, int* scratch) {
  const int lane = threadIdx.x % WARP_SIZE;
  volatile int* slots = scratch;
  const int width = UNROLLED ? WARP_SIZE : warpSize;
  slots[lane] = value;
  __syncwarp();
  for (int distance = 1; distance < width; distance <<= 1) {
    int joined = 0;
    if (lane >= distance) joined = Op::combine(slots[lane - distance], slots[lane]);
    __syncwarp();
    if (lane >= distance) slots[lane] = joined;
    __syncwarp();
  }
  return lane > 0 ? scratch[lane - 1] : Op::identity;
}
