// expect: wrong-result
// Taking the lane's own value away again undoes an addition, but no other operator.
#include "lab.hpp"

template <typename Op>
__device__ int warp_scan(int value, int* scratch) {
  const int own = value;
  const int lane = threadIdx.x % WARP_SIZE;
  scratch[lane] = value;
  __syncwarp();

  for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
    if (lane >= distance) {
      value = Op::combine(scratch[lane - distance], value);
    }
    __syncwarp();
    scratch[lane] = value;
    __syncwarp();
  }

  return value - own;
}
