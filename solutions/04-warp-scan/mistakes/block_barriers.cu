// expect: rule block_barriers_per_thread
// __syncthreads makes each warp wait for all the others, whose values it never reads.
#include "lab.hpp"

template <typename Op>
__device__ int warp_scan(int value, int* scratch) {
  const int lane = threadIdx.x % WARP_SIZE;
  scratch[lane] = value;
  __syncthreads();

  for (int distance = 1; distance < WARP_SIZE; distance *= 2) {
    if (lane >= distance) {
      value = Op::combine(scratch[lane - distance], value);
    }
    __syncthreads();
    scratch[lane] = value;
    __syncthreads();
  }

  return lane > 0 ? scratch[lane - 1] : Op::identity;
}
