// How much work the machine's memory has room for.
#pragma once

#include <cstdint>

#include "system/files.hpp"

namespace warplab {

// What the system has available, or less if a container or a batch job has a limit. Tests give
// another `root`.
uint64_t usable_memory(const fs::path& root = "/");

// One for each of the cores, or as many as fit in memory, but at least one.
size_t jobs_that_fit(size_t cores, uint64_t bytes_each, uint64_t memory = usable_memory());

}  // namespace warplab
