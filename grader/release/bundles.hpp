// Gathers the files of each form of release: the students' template, and the two autograders.
#pragma once

#include "course/lab.hpp"
#include "release/shipped_grader.hpp"

namespace warplab {

// `folder` is where the template will be written.
FileTree student_template(const Kit& kit, const ShippedGrader& grader, const std::vector<Lab>& labs,
                          const fs::path& folder);

// Leaves out the grader for Arm if the bundle is too large for the platform. Throws Fault if that
// is not enough.
void fit_for_classroom50(FileTree& bundle);

FileTree classroom50_bundle(const Kit& kit, const ShippedGrader& grader,
                            const std::vector<Lab>& labs);
FileTree gradescope_autograder(const Kit& kit, const ShippedGrader& grader,
                               const std::vector<Lab>& labs);

}  // namespace warplab
