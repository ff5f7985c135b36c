// Splits a student's written answers by question.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace warplab::classroom {

// Returns the text under each question's number, without the blank form's own lines. Number 0 has
// what stands before the first question, or all of a text whose numbering is ambiguous.
std::map<size_t, std::string> answers_by_question(const std::string& text,
                                                  const std::vector<std::string>& questions);

}  // namespace warplab::classroom
