// Reduction over a tile or a coalesced group.
#pragma once

#include <cooperative_groups.h>

namespace cooperative_groups {

#define WARPLAB_GROUP_OPERATOR(name, expression)                              \
  template <typename T>                                                       \
  struct name {                                                               \
    WARPLAB_WARP_FUNCTION T operator()(T a, T b) const { return expression; } \
  };
WARPLAB_GROUP_OPERATOR(plus, a + b)
WARPLAB_GROUP_OPERATOR(less, b < a ? b : a)
WARPLAB_GROUP_OPERATOR(greater, a < b ? b : a)
WARPLAB_GROUP_OPERATOR(bit_and, a& b)
WARPLAB_GROUP_OPERATOR(bit_or, a | b)
WARPLAB_GROUP_OPERATOR(bit_xor, a ^ b)

// Every thread of the group gets the result.
template <unsigned kSize, typename T, typename Combine>
__device__ T reduce(const details::WarpTile<kSize>& tile, T value, Combine combine) {
  for (unsigned bits = kSize / 2; bits > 0; bits /= 2)
    value = combine(value, tile.shfl_xor(value, bits));
  return value;
}

template <typename T, typename Combine>
__device__ T reduce(const coalesced_group& group, T value, Combine combine) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const T next = group.shfl_down(value, distance);
    if (group.thread_rank() + distance < group.size()) value = combine(value, next);
  }
  return group.shfl(value, 0);
}

template <unsigned kSize, typename T, typename Combine>
__device__ T reduce(const details::WideTile<kSize>& tile, T value, Combine combine) {
  value = reduce(details::WarpTile<WARPLAB_WARP_SIZE>(), value, combine);
  return tile.fold_across_warps(value, details::lane() == 0, 0, tile.kWarps, combine);
}

}  // namespace cooperative_groups
