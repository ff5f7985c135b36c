// A class on one page, which leads to each student's feedback.
#pragma once

#include "classroom/gradebook.hpp"

namespace warplab::classroom {

std::string overview_html(const Gradebook& book);

}  // namespace warplab::classroom
