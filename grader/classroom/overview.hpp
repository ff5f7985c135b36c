// A class on one page, which needs no network and runs no script.
#pragma once

#include "classroom/gradebook.hpp"

namespace warplab::classroom {

std::string overview_html(const Gradebook& book);

}  // namespace warplab::classroom
