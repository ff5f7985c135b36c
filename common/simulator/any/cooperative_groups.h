// Cooperative groups on the simulator, at either warp width: the block, its tiles, and the grid.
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

template <unsigned kSize, typename Parent = void>
class thread_block_tile {
  static_assert(kSize <= WARPLAB_WARP_SIZE && (kSize & (kSize - 1)) == 0,
                "the simulator's tiles are a power of two, and at most a warp");

 public:
  WARPLAB_WARP_FUNCTION explicit thread_block_tile(unsigned parent_size)
      : parent_size_(parent_size) {}

  WARPLAB_WARP_FUNCTION static void sync() { __syncwarp(mask()); }
  WARPLAB_WARP_FUNCTION static constexpr unsigned size() { return kSize; }
  WARPLAB_WARP_FUNCTION static constexpr unsigned num_threads() { return kSize; }
  WARPLAB_WARP_FUNCTION static unsigned thread_rank() {
    return thread_block::thread_rank() % kSize;
  }
  WARPLAB_WARP_FUNCTION unsigned meta_group_rank() const {
    return thread_block::thread_rank() % parent_size_ / kSize;
  }
  WARPLAB_WARP_FUNCTION unsigned meta_group_size() const {
    return (parent_size_ + kSize - 1) / kSize;
  }

  template <typename T>
  WARPLAB_WARP_FUNCTION static T shfl(T value, int rank) {
    return __shfl_sync(mask(), value, rank, kSize);
  }
  template <typename T>
  WARPLAB_WARP_FUNCTION static T shfl_up(T value, int distance) {
    return __shfl_up_sync(mask(), value, distance, kSize);
  }
  template <typename T>
  WARPLAB_WARP_FUNCTION static T shfl_down(T value, int distance) {
    return __shfl_down_sync(mask(), value, distance, kSize);
  }
  template <typename T>
  WARPLAB_WARP_FUNCTION static T shfl_xor(T value, int bits) {
    return __shfl_xor_sync(mask(), value, bits, kSize);
  }

  WARPLAB_WARP_FUNCTION static int any(int vote) { return __any_sync(mask(), vote); }
  WARPLAB_WARP_FUNCTION static int all(int vote) { return __all_sync(mask(), vote); }
  WARPLAB_WARP_FUNCTION static auto ballot(int vote) {
    return __ballot_sync(mask(), vote) >> first_lane();
  }

 private:
  WARPLAB_WARP_FUNCTION static unsigned first_lane() {
    return thread_block::thread_rank() % WARPLAB_WARP_SIZE / kSize * kSize;
  }
  WARPLAB_WARP_FUNCTION static unsigned long long mask() {
    return ~0ull >> (64 - kSize) << first_lane();
  }

  unsigned parent_size_;
};

// Counts the blocks that have arrived at a grid's barrier. Its top bit flips when all have.
static __device__ unsigned grid_barrier;

class grid_group {
 public:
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

  // The checker sees this as what it is: fences and an atomic between two block barriers.
  static __device__ void sync() {
    asm volatile("warplab.needs_cooperative_launch;");
    __syncthreads();
    if (thread_block::thread_rank() == 0) {
      constexpr unsigned kPhase = 1u << 31;
      const unsigned share =
          block_rank() == 0 ? kPhase - static_cast<unsigned>(num_blocks() - 1) : 1;
      __threadfence();
      const unsigned arrival = atomicAdd(&grid_barrier, share);
      while (((atomicAdd(&grid_barrier, 0u) ^ arrival) & kPhase) == 0) {
      }
      __threadfence();
    }
    __syncthreads();
  }
};

WARPLAB_WARP_FUNCTION thread_block this_thread_block() { return {}; }
WARPLAB_WARP_FUNCTION grid_group this_grid() { return {}; }

template <unsigned kSize, typename Parent>
WARPLAB_WARP_FUNCTION thread_block_tile<kSize> tiled_partition(Parent parent) {
  return thread_block_tile<kSize>(parent.size());
}

template <typename Group>
WARPLAB_WARP_FUNCTION void sync(Group group) {
  group.sync();
}

}  // namespace cooperative_groups
