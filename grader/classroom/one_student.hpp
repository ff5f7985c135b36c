// Grades what one student has handed in to a platform. Only each lab's kernel.cu is read.
#pragma once

#include "classroom/intake/download.hpp"
#include "grade/score/trial.hpp"

namespace warplab::classroom {

// Grades one lab at a time, since a platform's machine may show many cores but have little memory.
// Each report's `file` is relative to `folder`. Throws Fault if the machine is broken.
std::vector<LabReport> grade_one_student(const GradeText& grade, const std::vector<Lab>& labs,
                                         const fs::path& folder,
                                         SubmissionLayout submission_layout);

}  // namespace warplab::classroom
