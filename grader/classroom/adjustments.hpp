// Extensions, and scores that are set by hand. docs/term.md describes the file.
#pragma once

#include "classroom/gradebook.hpp"

namespace warplab::classroom {

// Reads the file, and gives each answer its adjustment. A row for one of `all_labs` that is not in
// the gradebook yet is checked and then ignored. Throws Fault, which names the line.
void add_adjustments(Gradebook& book, const fs::path& file, const std::set<std::string>& all_labs);

}  // namespace warplab::classroom
