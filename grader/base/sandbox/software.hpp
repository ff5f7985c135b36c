// Finds this machine's compilers and libraries, which a confined process may read.
#pragma once

#include <vector>

#include "base/files.hpp"

namespace warplab {

// Some of these folders may not exist.
std::vector<fs::path> software_folders();

// Returns the program, and the folders of the installation that it belongs to, if any.
std::vector<fs::path> installation_paths(const fs::path& program);

}  // namespace warplab
