// The students' written answers, gathered question by question for marking.
#pragma once

#include "classroom/gradebook.hpp"

namespace warplab::classroom {

// Forgets each answers.md of an open lab to which nothing has been added.
void drop_blank_answers(Gradebook& book, const Store& store, const Kit& kit);

// Empty if nobody has written any.
std::string written_html(const Gradebook& book, size_t lab, const Store& store, const Kit& kit);

}  // namespace warplab::classroom
