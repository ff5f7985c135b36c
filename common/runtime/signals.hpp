// Tells the simulator where the host code crashed, and when it touches managed or pinned memory
// while the device may still be using it.
#pragma once

#include <cstddef>

namespace warplab::runtime {

bool map_shared_memory(void* start, size_t bytes, int file);  // closes the file
void remove_shared_memory(void* start);

// While the device is busy, the first touch of each page faults, and is reported.
void guard_shared_memory(bool device_busy);

}  // namespace warplab::runtime
