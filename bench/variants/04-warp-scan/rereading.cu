// Hillis-Steele, in which a lane reads its own slot again at each step.
#include "lab.hpp"

template <typename Op>
__device__ int warp_scan(int value, int* scratch) {
  const int lane = threadIdx.x % WARP_SIZE;
  scratch[lane] = value;
  __syncwarp();
  for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
    const int earlier = lane >= distance ? scratch[lane - distance] : Op::identity;
    __syncwarp();
    scratch[lane] = Op::combine(earlier, scratch[lane]);
    __syncwarp();
  }
  return lane > 0 ? scratch[lane - 1] : Op::identity;
}
