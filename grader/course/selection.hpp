// Which labs a course has, and which lab a name means. All of it throws Fault.
#pragma once

#include "course/lab.hpp"

namespace warplab {

// Every lab under `root`/labs, in order, whether or not the course has it.
std::vector<Lab> all_labs(const fs::path& root);

// Each name is "2", "02", "02-tree-reduction", or a path to the lab's folder or its kernel.cu. Of
// two labs with one number, it means the course's.
//
// No names means the course's labs: those that course.toml lists, or else all but the electives.
// A copy that was released to students has just the labs that it holds.
std::vector<Lab> select_labs(const fs::path& root, const std::vector<std::string>& names);

}  // namespace warplab
