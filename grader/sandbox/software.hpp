// Where this machine's compilers and libraries are: all that a confined process may read.
#pragma once

#include <vector>

#include "system/files.hpp"

namespace warplab {

// Some may not exist. `program` adds the installation that it belongs to, if there is one.
std::vector<fs::path> software_folders(const fs::path& program = {});

}  // namespace warplab
