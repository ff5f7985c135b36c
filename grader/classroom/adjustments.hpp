// Extensions, and scores that are set by hand. docs/term.md describes the file.
#pragma once

#include "classroom/gradebook.hpp"

namespace warplab::classroom {

// Gives each answer its adjustment. A row for one of `all_labs`
// that the gradebook does not have yet is checked, and then passed over. Throws Fault, with the
// line.
void add_adjustments(Gradebook& book, const fs::path& file, const std::set<std::string>& all_labs);

}  // namespace warplab::classroom
