// Reduction over a tile.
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

// Every thread of the tile gets the result.
template <typename Tile, typename T, typename Combine>
__device__ T reduce(Tile tile, T value, Combine combine) {
  for (unsigned bits = tile.size() / 2; bits > 0; bits /= 2)
    value = combine(value, tile.shfl_xor(value, bits));
  return value;
}

}  // namespace cooperative_groups
