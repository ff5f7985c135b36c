// The signal handlers. They tell the simulator where the host code crashed, and when it accesses
// managed or pinned memory that the device may still be using.
//
// The caller of each function here must hold socket_mutex().
#pragma once

#include <cstddef>
#include <cstdint>

namespace warplab::runtime {

// Maps a managed or pinned allocation from the simulator's file, closes the file, and watches the
// pages.
bool map_device_memory(void* start, size_t bytes, int file);
void unmap_device_memory(void* start);

// These two are for pages that the caller has mapped itself.
void watch_pages(void* start, size_t bytes, uint64_t device_address);
size_t stop_watching_pages(void* start);  // returns their size in bytes

// While the device is busy, the watched pages are protected, so that the first access to each
// faults and is reported.
void protect_watched_pages(bool device_busy);

}  // namespace warplab::runtime
