// Tells the simulator where the host code crashed, and when it touches managed or pinned memory
// while the device may still be using it.
#pragma once

#include <cstddef>
#include <cstdint>

namespace warplab::runtime {

// The caller of each of these holds socket_mutex().
bool map_shared_memory(void* start, size_t bytes, int file);  // closes the file
void remove_shared_memory(void* start);

// For pages that the caller has mapped.
void watch_pages(void* start, size_t bytes, uint64_t device_address);
size_t stop_watching_pages(void* start);  // returns their size in bytes

// While the device is busy, the first touch of each page faults, and is reported.
void guard_shared_memory(bool device_busy);

}  // namespace warplab::runtime
