// Writes one student's feedback. It names no other student, and none of the instructor's paths.
#pragma once

#include "classroom/gradebook.hpp"

namespace warplab::classroom {

struct Feedback {
  std::string text;
  std::string html;  // the same, with the code and the lines that the errors name
};

Feedback feedback_for(const Row& row, const Gradebook& book, const Store& store);

}  // namespace warplab::classroom
