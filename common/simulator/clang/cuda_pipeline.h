// The primitives for asynchronous copies from global to shared memory.
#pragma once

#include <warplab_sim/async_copy.h>

// The last `zeros` bytes are filled with zeros instead.
WARPLAB_BUILTIN void __pipeline_memcpy_async(void* to, const void* from, size_t bytes,
                                             size_t zeros = 0) {
  if (bytes == 4) return warplab_sim::start_copy<4>(to, from, bytes - zeros);
  if (bytes == 8) return warplab_sim::start_copy<8>(to, from, bytes - zeros);
  if (bytes != 16) __trap();
  warplab_sim::start_copy<16>(to, from, bytes - zeros);
}

WARPLAB_BUILTIN void __pipeline_commit() { warplab_sim::commit_copies(); }

// As in the toolkit, at most 8 groups are left pending.
WARPLAB_BUILTIN void __pipeline_wait_prior(size_t pending) {
  switch (pending) {
    case 0:
      return warplab_sim::wait_for_copies<0>();
    case 1:
      return warplab_sim::wait_for_copies<1>();
    case 2:
      return warplab_sim::wait_for_copies<2>();
    case 3:
      return warplab_sim::wait_for_copies<3>();
    case 4:
      return warplab_sim::wait_for_copies<4>();
    case 5:
      return warplab_sim::wait_for_copies<5>();
    case 6:
      return warplab_sim::wait_for_copies<6>();
    case 7:
      return warplab_sim::wait_for_copies<7>();
    default:
      return warplab_sim::wait_for_copies<8>();
  }
}
