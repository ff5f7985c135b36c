// Writes a gradebook's files into the output folder.
#pragma once

#include "classroom/gradebook.hpp"

namespace warplab::classroom {

// Adds to the notices what has changed since the last time. Returns the names that it wrote.
std::vector<std::string> publish(Gradebook& book, const Store& store, const Kit& kit);

}  // namespace warplab::classroom
