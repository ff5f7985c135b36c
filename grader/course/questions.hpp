// The questions at the end of a handout, and the answers.md in which a student answers them.
#pragma once

#include <map>
#include <vector>

#include "system/files.hpp"

namespace warplab {

// The numbered items under "## Questions", each as one line. None if there is no such handout.
std::vector<std::string> questions_of(const fs::path& kit_root, const std::string& lab);

std::string blank_answers(const std::vector<std::string>& questions);

// What a student has added to blank_answers, or has written under plain numbers, by the number of
// the question. Text that stands under none has the number 0.
std::map<size_t, std::string> split_answers(const std::string& text,
                                            const std::vector<std::string>& questions);

}  // namespace warplab
