#include "lab.hpp"

// Lab 4: warp scan. Read handouts/04-warp-scan.md, then check your work with
//
//   ./warplab grade 4

template <typename Op>
__device__ int warp_scan(int value, int* scratch) {
  const int lane = threadIdx.x % WARP_SIZE;
  scratch[lane] = value;

  // TODO: Turn scratch into the inclusive scan, in log2(WARP_SIZE) steps. Combine values with
  // Op::combine(earlier, later), and order the lanes' reads and writes with __syncwarp().

  // TODO: Return the exclusive scan instead.
  return value;
}
