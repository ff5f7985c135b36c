// The questions at the end of a handout, and the answers.md in which a student answers them.
#pragma once

#include <vector>

#include "base/files.hpp"

namespace warplab {

// Returns the numbered items under "## Questions" in the lab's handout, each joined into one line.
// Returns none if there is no such handout.
std::vector<std::string> questions_of(const fs::path& kit_root, const std::string& lab);

// Returns the answers.md that a student starts from.
std::string blank_answers(const std::vector<std::string>& questions);

}  // namespace warplab
