// The cooperative groups that a launch makes: the block and the grid.
#pragma once

#include <warplab_sim/prelude.h>

namespace cooperative_groups {

class thread_block {
 public:
  WARPLAB_WARP_FUNCTION static void sync() { __syncthreads(); }
  WARPLAB_WARP_FUNCTION static unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
  WARPLAB_WARP_FUNCTION static unsigned num_threads() { return size(); }
  WARPLAB_WARP_FUNCTION static unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  WARPLAB_WARP_FUNCTION static dim3 thread_index() {
    return {threadIdx.x, threadIdx.y, threadIdx.z};
  }
  WARPLAB_WARP_FUNCTION static dim3 group_index() { return {blockIdx.x, blockIdx.y, blockIdx.z}; }
  WARPLAB_WARP_FUNCTION static dim3 group_dim() { return {blockDim.x, blockDim.y, blockDim.z}; }
  WARPLAB_WARP_FUNCTION static dim3 dim_threads() { return group_dim(); }
};

// Counts the blocks that have arrived at a grid's barrier. Its top bit flips when all have.
static __device__ unsigned grid_barrier;

class grid_group {
 public:
  WARPLAB_WARP_FUNCTION static bool is_valid() { return true; }
  WARPLAB_WARP_FUNCTION static dim3 dim_blocks() { return {gridDim.x, gridDim.y, gridDim.z}; }
  WARPLAB_WARP_FUNCTION static dim3 group_dim() { return dim_blocks(); }
  WARPLAB_WARP_FUNCTION static dim3 block_index() { return thread_block::group_index(); }
  WARPLAB_WARP_FUNCTION static unsigned long long num_blocks() {
    return 1ull * gridDim.x * gridDim.y * gridDim.z;
  }
  WARPLAB_WARP_FUNCTION static unsigned long long block_rank() {
    return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  WARPLAB_WARP_FUNCTION static unsigned long long size() {
    return num_blocks() * thread_block::size();
  }
  WARPLAB_WARP_FUNCTION static unsigned long long num_threads() { return size(); }
  WARPLAB_WARP_FUNCTION static unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }

  // The barrier is built from fences and an atomic between two block barriers, so the race checker
  // needs no special case for it.
  static __device__ void sync() {
    asm volatile("warplab.needs_cooperative_launch;");
    __syncthreads();
    if (thread_block::thread_rank() == 0) {
      constexpr unsigned kPhase = 1u << 31;
      // The shares of all the blocks add up to kPhase, so the last arrival flips the top bit.
      const unsigned share =
          block_rank() == 0 ? kPhase - static_cast<unsigned>(num_blocks() - 1) : 1;
      __threadfence();
      const unsigned arrival = atomicAdd(&grid_barrier, share);
      unsigned count;
      do {
        asm volatile("ld.relaxed.gpu.u32 %0, [%1];" : "=r"(count) : "l"(&grid_barrier) : "memory");
      } while (((count ^ arrival) & kPhase) == 0);
      __threadfence();
    }
    __syncthreads();
  }
};

WARPLAB_WARP_FUNCTION thread_block this_thread_block() { return {}; }
WARPLAB_WARP_FUNCTION grid_group this_grid() { return {}; }

}  // namespace cooperative_groups
