// Cooperative groups within one warp: tiles, and any set of lanes.
#pragma once

#include <warplab_sim/block_and_grid.h>

namespace cooperative_groups {
namespace details {

using Lanes = unsigned long long;

WARPLAB_WARP_FUNCTION unsigned lane() { return thread_block::thread_rank() % WARPLAB_WARP_SIZE; }

// Returns the mask of the caller's tile, when the warp is split into tiles of `size` lanes.
WARPLAB_WARP_FUNCTION Lanes aligned_lanes(unsigned size) {
  return ~0ull >> (64 - size) << (lane() / size * size);
}

// A group's shuffle accepts any type. A class, a union or an enum is moved one word at a time.
#define WARPLAB_GROUP_SHUFFLE(name, shuffle)                                     \
  template <int kWidth, typename T>                                              \
  WARPLAB_WARP_FUNCTION T name(Lanes lanes, T value, int operand) {              \
    if constexpr (__is_class(T) || __is_union(T) || __is_enum(T)) {              \
      unsigned words[(sizeof(T) + 3) / 4] = {};                                  \
      memcpy(words, &value, sizeof(T));                                          \
      for (unsigned& word : words) word = shuffle(lanes, word, operand, kWidth); \
      memcpy(&value, words, sizeof(T));                                          \
      return value;                                                              \
    } else {                                                                     \
      return shuffle(lanes, value, operand, kWidth);                             \
    }                                                                            \
  }
WARPLAB_GROUP_SHUFFLE(group_shfl, __shfl_sync)
WARPLAB_GROUP_SHUFFLE(group_shfl_up, __shfl_up_sync)
WARPLAB_GROUP_SHUFFLE(group_shfl_down, __shfl_down_sync)
WARPLAB_GROUP_SHUFFLE(group_shfl_xor, __shfl_xor_sync)

// The barrier, votes and matches of a group within a warp. The derived class supplies lanes(), the
// mask of its members, and lanes_to_ranks(), which turns a mask of lanes into a mask of ranks in
// the group.
template <typename Group>
class WarpCollectives {
 public:
  WARPLAB_WARP_FUNCTION void sync() const { __syncwarp(self().lanes()); }

  WARPLAB_WARP_FUNCTION int any(int vote) const { return __any_sync(self().lanes(), vote); }
  WARPLAB_WARP_FUNCTION int all(int vote) const { return __all_sync(self().lanes(), vote); }
  WARPLAB_WARP_FUNCTION auto ballot(int vote) const {
    return self().lanes_to_ranks(__ballot_sync(self().lanes(), vote));
  }
  template <typename T>
  WARPLAB_WARP_FUNCTION auto match_any(T value) const {
    return self().lanes_to_ranks(__match_any_sync(self().lanes(), value));
  }
  template <typename T>
  WARPLAB_WARP_FUNCTION auto match_all(T value, int& all_equal) const {
    return self().lanes_to_ranks(__match_all_sync(self().lanes(), value, &all_equal));
  }

 private:
  WARPLAB_WARP_FUNCTION const Group& self() const { return static_cast<const Group&>(*this); }
};

template <unsigned kSize>
class WarpTile : public WarpCollectives<WarpTile<kSize>> {
 public:
  WARPLAB_WARP_FUNCTION static constexpr unsigned size() { return kSize; }
  WARPLAB_WARP_FUNCTION static unsigned thread_rank() { return lane() % kSize; }

  template <typename T>
  WARPLAB_WARP_FUNCTION static T shfl(T value, unsigned rank) {
    return group_shfl<kSize>(lanes(), value, rank);
  }
  template <typename T>
  WARPLAB_WARP_FUNCTION static T shfl_up(T value, unsigned distance) {
    return group_shfl_up<kSize>(lanes(), value, distance);
  }
  template <typename T>
  WARPLAB_WARP_FUNCTION static T shfl_down(T value, unsigned distance) {
    return group_shfl_down<kSize>(lanes(), value, distance);
  }
  template <typename T>
  WARPLAB_WARP_FUNCTION static T shfl_xor(T value, unsigned bits) {
    return group_shfl_xor<kSize>(lanes(), value, bits);
  }

  WARPLAB_WARP_FUNCTION static Lanes lanes() { return aligned_lanes(kSize); }
  template <typename Mask>
  WARPLAB_WARP_FUNCTION static Mask lanes_to_ranks(Mask chosen) {
    return chosen >> (lane() / kSize * kSize);
  }
};

}  // namespace details

class coalesced_group : public details::WarpCollectives<coalesced_group> {
 public:
  WARPLAB_WARP_FUNCTION explicit coalesced_group(details::Lanes lanes) : lanes_(lanes) {}

  WARPLAB_WARP_FUNCTION unsigned size() const { return __popcll(lanes_); }
  WARPLAB_WARP_FUNCTION unsigned num_threads() const { return size(); }
  WARPLAB_WARP_FUNCTION unsigned thread_rank() const {
    return __popcll(lanes_ & ((1ull << details::lane()) - 1));
  }

  template <typename T>
  WARPLAB_WARP_FUNCTION T shfl(T value, unsigned rank) const {
    return details::group_shfl<WARPLAB_WARP_SIZE>(lanes(), value, lane_of(rank % size()));
  }
  template <typename T>
  WARPLAB_WARP_FUNCTION T shfl_up(T value, unsigned distance) const {
    const unsigned own = thread_rank();
    return shfl(value, distance <= own ? own - distance : own);
  }
  template <typename T>
  WARPLAB_WARP_FUNCTION T shfl_down(T value, unsigned distance) const {
    const unsigned own = thread_rank();
    return shfl(value, own + distance < size() ? own + distance : own);
  }

  WARPLAB_WARP_FUNCTION details::Lanes lanes() const { return lanes_; }
  __device__ unsigned lane_of(unsigned rank) const {
    details::Lanes rest = lanes_;
    for (; rank > 0; --rank) rest &= rest - 1;
    return __ffsll(rest) - 1;
  }
  template <typename Mask>
  __device__ Mask lanes_to_ranks(Mask chosen) const {
    Mask ranks = 0;
    for (; chosen != 0; chosen &= chosen - 1)
      ranks |= Mask{1} << __popcll(lanes_ & ~chosen & (chosen - 1));
    return ranks;
  }

 private:
  details::Lanes lanes_;
};

WARPLAB_WARP_FUNCTION coalesced_group coalesced_threads() {
  return coalesced_group(__activemask());
}

template <typename Parent, typename Label>
WARPLAB_WARP_FUNCTION coalesced_group labeled_partition(const Parent& parent, Label label) {
  return coalesced_group(__match_any_sync(parent.lanes(), (unsigned long long)label));
}

template <typename Parent>
WARPLAB_WARP_FUNCTION coalesced_group binary_partition(const Parent& parent, bool side) {
  return labeled_partition(parent, side);
}

}  // namespace cooperative_groups
