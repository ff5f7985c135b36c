// Tells a lab's author which parts of its domain a grade never tried.
#pragma once

#include "course/problem.hpp"

namespace warplab {

// Returns a sentence for each part, given all the cases that the grade ran.
std::vector<std::string> untried_parts(const Problem& problem, std::span<const Case> tried);

}  // namespace warplab
