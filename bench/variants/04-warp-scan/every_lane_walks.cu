// Each lane combines all the values before its own.
#include "lab.hpp"

template <typename Op>
__device__ int warp_scan(int value, int* scratch) {
  const int lane = threadIdx.x % WARP_SIZE;
  scratch[lane] = value;
  __syncwarp();
  for (int k = lane - 1; k >= 0; --k) value = Op::combine(scratch[k], value);
  __syncwarp();
  scratch[lane] = value;
  __syncwarp();
  return lane > 0 ? scratch[lane - 1] : Op::identity;
}
