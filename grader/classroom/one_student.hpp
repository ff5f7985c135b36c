// Grades what one student has handed in to a platform. Only each lab's kernel.cu is read.
#pragma once

#include "classroom/intake/download.hpp"
#include "grade/score/trial.hpp"

namespace warplab::classroom {

// Grades one lab at a time, since a platform's machine may show many cores but have little memory.
// Adds each to `report`, with a `file` that is relative to `folder`, or else adds the lab's fault.
// Throws Fault if the machine is broken.
void grade_one_student(const GradeText& grade, const std::vector<Lab>& labs, const fs::path& folder,
                       SubmissionLayout submission_layout, Report& report);

}  // namespace warplab::classroom
