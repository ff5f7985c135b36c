// Writes a gradebook's files into the output folder.
#pragma once

#include "classroom/gradebook.hpp"

namespace warplab::classroom {

// Adds notices for what has changed since the last run. Returns the names of the files and folders
// that it wrote.
std::vector<std::string> publish(Gradebook& book, const Store& store, const Kit& kit);

}  // namespace warplab::classroom
