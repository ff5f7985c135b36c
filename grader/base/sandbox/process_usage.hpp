// Reads from /proc what a running process and its descendants use.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>

namespace warplab {

struct ProcessUsage {
  std::chrono::microseconds cpu_time{};  // includes the descendants that have ended
  uint64_t peak_resident_bytes = 0;      // the sum over those that are alive
  uint64_t address_space_bytes = 0;      // likewise, but at present
  bool is_awake = false;                 // some thread runs, waits for a core, or has been stopped
};

// Whatever cannot be read, as when a process has just ended, counts as nothing.
ProcessUsage usage_of(pid_t process);

// Whether that thread of this process runs, or waits for a core.
bool is_own_thread_runnable(pid_t thread);

}  // namespace warplab
