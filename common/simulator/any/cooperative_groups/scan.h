// Scans over a tile or a coalesced group.
#pragma once

#include <cooperative_groups/reduce.h>

namespace cooperative_groups {
namespace details {

template <typename Group, typename T, typename Combine>
__device__ T scan(const WarpCollectives<Group>& collectives, T value, Combine combine,
                  bool inclusive) {
  const Group& group = static_cast<const Group&>(collectives);
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const T earlier = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance) value = combine(earlier, value);
  }
  if (inclusive) return value;
  value = group.shfl_up(value, 1);
  return group.thread_rank() == 0 ? T{} : value;
}

template <unsigned kSize, typename T, typename Combine>
__device__ T scan(const WideTile<kSize>& tile, T value, Combine combine, bool inclusive) {
  const WarpTile<WARPLAB_WARP_SIZE> warp;
  const unsigned warps_before = tile.thread_rank() / warp.size();
  const T warp_scan = scan(warp, value, combine, true);
  const T carry =
      tile.fold_across_warps(warp_scan, lane() == warp.size() - 1, 0, warps_before, combine);
  value = warps_before == 0 ? warp_scan : combine(carry, warp_scan);
  if (inclusive) return value;
  value = warp.shfl_up(value, 1);
  return lane() != 0 ? value : warps_before == 0 ? T{} : carry;
}

}  // namespace details

template <typename Group, typename T, typename Combine = plus<T>>
__device__ T inclusive_scan(const Group& group, T value, Combine combine = {}) {
  return details::scan(group, value, combine, true);
}

template <typename Group, typename T, typename Combine = plus<T>>
__device__ T exclusive_scan(const Group& group, T value, Combine combine = {}) {
  return details::scan(group, value, combine, false);
}

}  // namespace cooperative_groups
