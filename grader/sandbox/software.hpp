// Where this machine's compilers and libraries are: all that a confined process may read.
#pragma once

#include <vector>

#include "system/files.hpp"

namespace warplab {

// Some may not exist.
std::vector<fs::path> software_folders();

// The program, and the installation that it belongs to, if any.
std::vector<fs::path> installation_paths(const fs::path& program);

}  // namespace warplab
