// Applies the late policy: decides which version of an answer counts, and what its lateness costs.
#pragma once

#include "classroom/gradebook.hpp"

namespace warplab::classroom {

// Returns the earlier versions of this answer that must be graded too: the last one before the
// lab's deadline, and the last one before the student's extension.
std::vector<Version*> selected_versions(const Gradebook& book, const GradedLab& lab,
                                        StudentAnswer& answer);

// Gives each answer its Grade, and replaces it with the version that counts. Throws Fault if that
// needs a version that was never graded, of a lab that this run cannot grade.
void apply_policy(Gradebook& book);

}  // namespace warplab::classroom
