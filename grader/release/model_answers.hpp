// Tries a released copy of the labs as a student or an autograder will meet it.
#pragma once

#include "base/archives.hpp"
#include "course/kit.hpp"
#include "course/lab.hpp"

namespace warplab {

// Grades the kit's model answers with the labs of the copy at `root`. Throws Fault, naming any file
// that the copy lacks, unless each is right and has no error.
void try_model_answers(const Kit& kit, const std::vector<Lab>& labs, const fs::path& root);

// The same for a copy that has not been written yet.
void try_model_answers(const Kit& kit, const std::vector<Lab>& labs, const FileTree& copy);

}  // namespace warplab
