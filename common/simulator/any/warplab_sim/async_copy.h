// The instructions behind asynchronous copies.
#pragma once

#include <warplab_sim/prelude.h>

namespace warplab_sim {

// From global to shared memory.
template <int kBytes>
WARPLAB_WARP_FUNCTION void start_copy(void* to, const void* from, unsigned bytes_read) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"l"(__cvta_generic_to_shared(to)),
               "l"(__cvta_generic_to_global(from)), "n"(kBytes), "r"(bytes_read)
               : "memory");
}

// Between any two spaces. A card has no such copy, and does it at once. CUDA does not promise that,
// so the simulator has an instruction of its own that treats it as asynchronous.
WARPLAB_WARP_FUNCTION void start_copy_of_byte(void* to, const void* from) {
  asm volatile("cp.async.ca.shared.global.warplab [%0], [%1], 1;" ::"l"(to), "l"(from) : "memory");
}

WARPLAB_WARP_FUNCTION void commit_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }

template <unsigned kStillPending>
WARPLAB_WARP_FUNCTION void wait_for_copies() {
  asm volatile("cp.async.wait_group %0;" ::"n"(kStillPending) : "memory");
}

}  // namespace warplab_sim
