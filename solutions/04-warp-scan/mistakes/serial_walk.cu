// expect: rule loads_per_thread
// Each lane combines all the values before its own, one by one.
#include "lab.hpp"

template <typename Op>
__device__ int warp_scan(int value, int* scratch) {
  const int lane = threadIdx.x % WARP_SIZE;
  scratch[lane] = value;
  __syncwarp();

  int before = Op::identity;
  for (int k = 0; k < lane; ++k) {
    before = Op::combine(before, scratch[k]);
  }
  __syncwarp();

  scratch[lane] = Op::combine(before, value);
  return before;
}
