// Cooperative groups on the simulator, with either front end and at either warp width.
#pragma once

#include <assert.h>
#include <warplab_sim/wide_tiles.h>

namespace cooperative_groups {
namespace details {

template <unsigned kSize, bool kIsWide = (kSize > WARPLAB_WARP_SIZE)>
struct Tile : WarpTile<kSize> {};

template <unsigned kSize>
struct Tile<kSize, true> : WideTile<kSize> {};

}  // namespace details

template <unsigned kSize, typename Parent = void>
class thread_block_tile : public details::Tile<kSize> {
  static_assert(kSize <= details::kLargestBlock && (kSize & (kSize - 1)) == 0,
                "a tile's size is a power of two, and at most a block's");

 public:
  WARPLAB_WARP_FUNCTION explicit thread_block_tile(unsigned parent_size)
      : parent_size_(parent_size) {}
  template <typename Other>
  WARPLAB_WARP_FUNCTION thread_block_tile(const thread_block_tile<kSize, Other>& other)
      : parent_size_(other.parent_size_) {}

  WARPLAB_WARP_FUNCTION static constexpr unsigned num_threads() { return kSize; }
  WARPLAB_WARP_FUNCTION unsigned meta_group_rank() const {
    return thread_block::thread_rank() % parent_size_ / kSize;
  }
  WARPLAB_WARP_FUNCTION unsigned meta_group_size() const {
    return (parent_size_ + kSize - 1) / kSize;
  }

 private:
  template <unsigned, typename>
  friend class thread_block_tile;

  unsigned parent_size_;
};

// Holds either a block or a group within a warp. The choice is made at run time.
class thread_group {
 public:
  WARPLAB_WARP_FUNCTION thread_group(const thread_block&) : lanes_(0) {}
  template <typename Group>
  WARPLAB_WARP_FUNCTION thread_group(const details::WarpCollectives<Group>& group)
      : lanes_(static_cast<const Group&>(group).lanes()) {}

  WARPLAB_WARP_FUNCTION void sync() const {
    if (lanes_ == 0)
      __syncthreads();
    else
      __syncwarp(lanes_);
  }
  WARPLAB_WARP_FUNCTION unsigned size() const {
    return lanes_ == 0 ? thread_block::size() : __popcll(lanes_);
  }
  WARPLAB_WARP_FUNCTION unsigned num_threads() const { return size(); }
  WARPLAB_WARP_FUNCTION unsigned thread_rank() const {
    return lanes_ == 0 ? thread_block::thread_rank() : coalesced_group(lanes_).thread_rank();
  }

 private:
  friend __device__ thread_group tiled_partition(const thread_group& parent, unsigned size);

  details::Lanes lanes_;  // 0 if the group is a block
};

template <unsigned kSize, typename Parent>
WARPLAB_WARP_FUNCTION thread_block_tile<kSize, Parent> tiled_partition(const Parent& parent) {
  if constexpr (kSize > WARPLAB_WARP_SIZE) details::WideTile<kSize>::prepare(parent);
  return thread_block_tile<kSize, Parent>(parent.size());
}

__device__ inline coalesced_group tiled_partition(const coalesced_group& parent, unsigned size) {
  const unsigned first = parent.thread_rank() / size * size;
  details::Lanes lanes = 0;
  for (unsigned rank = first; rank < first + size && rank < parent.size(); ++rank)
    lanes |= 1ull << parent.lane_of(rank);
  return coalesced_group(lanes);
}

__device__ inline thread_group tiled_partition(const thread_group& parent, unsigned size) {
  assert(size <= WARPLAB_WARP_SIZE && (size & (size - 1)) == 0);
  if (parent.lanes_ != 0) return tiled_partition(coalesced_group(parent.lanes_), size);
  // The block's last warp may be partial, and a tile must not name lanes that it lacks.
  const unsigned threads_left =
      thread_block::size() - (thread_block::thread_rank() - details::lane());
  return coalesced_group(details::aligned_lanes(size) & ~0ull >> (64 - min(threads_left, 64u)));
}

WARPLAB_WARP_FUNCTION thread_block_tile<1> this_thread() { return thread_block_tile<1>(1); }

// As on sm_80, tiles of several warps declare their own shared memory, so this type is empty.
template <unsigned kLargestBlock = details::kLargestBlock>
struct block_tile_memory {};

template <unsigned kLargestBlock>
WARPLAB_WARP_FUNCTION thread_block this_thread_block(block_tile_memory<kLargestBlock>&) {
  return {};
}

// CUDA 11 had these names in this namespace.
namespace experimental {
template <unsigned kValueBytes = 8, unsigned kLargestBlock = details::kLargestBlock>
using block_tile_memory = cooperative_groups::block_tile_memory<kLargestBlock>;
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
}  // namespace experimental

template <typename Group>
WARPLAB_WARP_FUNCTION void sync(const Group& group) {
  group.sync();
}

template <typename Group>
WARPLAB_WARP_FUNCTION void synchronize(const Group& group) {
  group.sync();
}

template <typename Group>
WARPLAB_WARP_FUNCTION auto thread_rank(const Group& group) {
  return group.thread_rank();
}

template <typename Group>
WARPLAB_WARP_FUNCTION auto group_size(const Group& group) {
  return group.size();
}

}  // namespace cooperative_groups
