// Hillis-Steele with shuffles.
#include "lab.hpp"

template <typename Op>
__device__ int warp_scan(int value, int* scratch) {
  const int lane = threadIdx.x % WARP_SIZE;
  for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
    const int earlier = __shfl_up_sync(FULL_MASK, value, distance);
    if (lane >= distance) value = Op::combine(earlier, value);
  }
  scratch[lane] = value;
  __syncwarp();
  return lane > 0 ? scratch[lane - 1] : Op::identity;
}
