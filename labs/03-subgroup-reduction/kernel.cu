#include "lab.hpp"

// Lab 3: subgroup reduction. Read handouts/03-subgroup-reduction.md, then check your work with
//
//   ./warplab grade 3

__global__ void block_sums(const float* in, float* out, int n) {
  // TODO: Compute the sums of lab 2 again, with fewer block barriers. Use __syncthreads() only
  // where a value passes from one warp to another.

  // TODO: Within a warp, use __syncwarp() or shuffles. Write WARP_SIZE, never 32: the grader runs
  // this kernel with 32 lanes and with 64.

  // TODO: Let one thread write the sum to out[blockIdx.x].
}
