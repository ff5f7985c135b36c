// Each lane walks through its own group, and then through the totals of the groups before.
// also: GROUP=4
#include "lab.hpp"

constexpr int GROUP = 8;

template <typename Op>
__device__ int warp_scan(int value, int* scratch) {
  const int lane = threadIdx.x % WARP_SIZE;
  scratch[lane] = value;
  __syncwarp();
  for (int k = lane - 1; k >= lane / GROUP * GROUP; --k) value = Op::combine(scratch[k], value);
  __syncwarp();
  scratch[lane] = value;
  __syncwarp();
  for (int g = lane / GROUP; g > 0; --g) value = Op::combine(scratch[g * GROUP - 1], value);
  __syncwarp();
  scratch[lane] = value;
  __syncwarp();
  return lane > 0 ? scratch[lane - 1] : Op::identity;
}
