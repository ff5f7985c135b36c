// The students' written answers, gathered question by question for marking.
#pragma once

#include "classroom/gradebook.hpp"

namespace warplab::classroom {

// Forgets each answers.md of a gradable lab to which the student has added nothing.
void drop_blank_answers(Gradebook& book, const Store& store, const Kit& kit);

// Returns "" if nobody has written any answers.
std::string written_html(const Gradebook& book, size_t lab, const Store& store, const Kit& kit);

}  // namespace warplab::classroom
