// A group's copy. It is made at once, each thread taking a share, so only wait() makes the whole
// of it safe to read.
#pragma once

#include <cooperative_groups.h>

namespace cooperative_groups {

template <typename Group, typename T, typename Size>
__device__ void memcpy_async(const Group& group, T* to, const T* from, const Size& bytes) {
  for (size_t i = group.thread_rank(); i < static_cast<size_t>(bytes); i += group.size())
    ((char*)to)[i] = ((const char*)from)[i];
}

template <typename Group, typename T>
__device__ void memcpy_async(const Group& group, T* to, size_t room, const T* from, size_t count) {
  memcpy_async(group, to, from, (room < count ? room : count) * sizeof(T));
}

template <typename Group>
WARPLAB_WARP_FUNCTION void wait(const Group& group) {
  group.sync();
}

template <unsigned kStillPending, typename Group>
WARPLAB_WARP_FUNCTION void wait_prior(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups
