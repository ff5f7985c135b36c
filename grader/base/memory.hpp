// Decides how many jobs fit in the machine's memory at once.
#pragma once

#include <cstdint>

#include "base/files.hpp"

namespace warplab {

// Returns the bytes that the system has available, or the cgroup's limit if that is lower, as in a
// container or a batch job. Tests pass another `root`.
uint64_t usable_memory(const fs::path& root = "/");

// Returns one job for each core, or fewer if they would not fit in memory, but at least one.
size_t jobs_that_fit(size_t cores, uint64_t bytes_each, uint64_t memory = usable_memory());

}  // namespace warplab
