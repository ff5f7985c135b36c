// An answer's host code tells the card's memory from its own by the address: see protocol.hpp.
#pragma once

#include <sys/mman.h>

#include <cstdint>

#include "../../runtime/protocol.hpp"

namespace warplab::relay {

// The driver takes the card's addresses from this process's own, the highest first. So this must
// run before the driver starts. It reserves all that lie above the window, which costs no memory.
inline void keep_new_addresses_in_window() {
  constexpr uint64_t kPageBytes = 4096;
  for (uint64_t bytes = protocol::kDeviceEnd; bytes >= kPageBytes;) {
    void* start =
        mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start != MAP_FAILED && reinterpret_cast<uint64_t>(start) >= protocol::kDeviceEnd) continue;
    if (start != MAP_FAILED) munmap(start, bytes);
    bytes /= 2;
  }
}

}  // namespace warplab::relay
