// A group's asynchronous copy. Each thread starts its share of the copy, so no part of the
// destination is safe to read before wait().
#pragma once

#include <cooperative_groups.h>
#include <warplab_sim/async_copy.h>

namespace cooperative_groups {

template <typename Group, typename T, typename Size>
__device__ void memcpy_async(const Group& group, T* to, const T* from, const Size& size) {
  const size_t bytes = static_cast<size_t>(size);
  const bool is_aligned = ((size_t)to | (size_t)from | bytes) % 4 == 0;
  const size_t step = is_aligned && __isShared(to) && __isGlobal(from) ? 4 : 1;
  for (size_t i = step * group.thread_rank(); i < bytes; i += step * group.size()) {
    if (step == 4)
      warplab_sim::start_copy<4>((char*)to + i, (const char*)from + i, 4);
    else
      warplab_sim::start_copy_of_byte((char*)to + i, (const char*)from + i);
  }
  warplab_sim::commit_copies();
}

template <typename Group, typename T>
__device__ void memcpy_async(const Group& group, T* to, size_t capacity, const T* from,
                             size_t count) {
  memcpy_async(group, to, from, (capacity < count ? capacity : count) * sizeof(T));
}

template <unsigned kStillPending, typename Group>
WARPLAB_WARP_FUNCTION void wait_prior(const Group& group) {
  warplab_sim::wait_for_copies<kStillPending>();
  group.sync();
}

template <typename Group>
WARPLAB_WARP_FUNCTION void wait(const Group& group) {
  wait_prior<0>(group);
}

}  // namespace cooperative_groups
