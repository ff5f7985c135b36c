// Reads an answer, which may be stored as a change to its lab's model answer.
#pragma once

#include <string>

#include "base/files.hpp"

namespace warplab {

// Returns the source as plain UTF-8. A file that ends in .diff is applied to the kernel.cu in the
// folder above its own, or to the file that its line "// base: PATH" names. Throws Fault.
std::string read_answer(const fs::path& file);

// Returns the .cu and .diff files of a folder, sorted by name. A missing folder has none.
std::vector<fs::path> answer_files_in(const fs::path& folder);

}  // namespace warplab
