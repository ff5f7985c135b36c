// From marks to scores: which version of an answer counts, and what its lateness costs.
#pragma once

#include "classroom/gradebook.hpp"

namespace warplab::classroom {

// The earlier versions of this answer that must be graded too: the last on time, by the lab's
// deadline and by the student's extension.
std::vector<Version*> selected_versions(const Gradebook& book, const GradedLab& lab,
                                        StudentAnswer& answer);

// Gives each answer its Grade, and makes it the version that counts. Throws Fault if a lab that is
// not open lacks a version that it needs.
void apply_policy(Gradebook& book);

}  // namespace warplab::classroom
