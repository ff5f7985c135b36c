// The instructor's overview of a class: one HTML page, with links to each student's feedback.
#pragma once

#include "classroom/gradebook.hpp"

namespace warplab::classroom {

std::string overview_html(const Gradebook& book);

}  // namespace warplab::classroom
