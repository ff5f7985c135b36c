// The three things that a course is released as.
#pragma once

#include "course/kit.hpp"
#include "course/lab.hpp"
#include "release/contents.hpp"

namespace warplab {

ReleasedFiles student_template(const Kit& kit, const std::vector<Lab>& labs);
ReleasedFiles classroom50_bundle(const Kit& kit, const std::vector<Lab>& labs);
ReleasedFiles gradescope_autograder(const Kit& kit, const std::vector<Lab>& labs);

}  // namespace warplab
