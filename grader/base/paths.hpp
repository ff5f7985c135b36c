// Paths as the user types and reads them.
#pragma once

#include <string>
#include <string_view>

#include "base/files.hpp"

namespace warplab {

// Throws Fault unless `path`, the value of `option`, is empty or a sensible file to write. Call it
// before any work, so that a typing mistake cannot overwrite a source file or waste a long run.
void check_output_path(std::string_view option, const std::string& path);

// Makes the path relative to the working folder, if it is inside that folder.
fs::path for_display(const fs::path& path);

}  // namespace warplab
