// The questions at the end of a handout, and the answers.md in which a student answers them.
#pragma once

#include <map>
#include <vector>

#include "base/files.hpp"

namespace warplab {

// Returns the numbered items under "## Questions" in the lab's handout, each joined into one line.
// Returns none if there is no such handout.
std::vector<std::string> questions_of(const fs::path& kit_root, const std::string& lab);

// Returns the answers.md that a student starts from.
std::string blank_answers(const std::vector<std::string>& questions);

// Splits an answers.md into its answers, by question number. They may stand under the headings of
// blank_answers, whose own text is dropped, or after plain numbers such as "1.". Text before the
// first question gets the number 0.
std::map<size_t, std::string> split_answers(const std::string& text,
                                            const std::vector<std::string>& questions);

}  // namespace warplab
