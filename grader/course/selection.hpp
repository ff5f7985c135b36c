// Decides which labs a course has, and which lab a name refers to. Both functions may throw Fault.
#pragma once

#include "course/lab.hpp"

namespace warplab {

// Every lab under `root`/labs, in order, whether or not the course has it.
std::vector<Lab> all_labs(const fs::path& root);

// Each name is "2", "02", "02-tree-reduction", or a path to the lab's folder or its kernel.cu. If
// two labs have the same number, it refers to the one that is in the course.
//
// With no names, it returns the course's labs: those that course.toml lists, or else all but the
// electives. In a copy that was released to students, they are all the labs that it holds.
std::vector<Lab> select_labs(const fs::path& root, const std::vector<std::string>& names);

}  // namespace warplab
