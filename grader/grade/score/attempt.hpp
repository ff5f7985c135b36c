// The grading of one answer, tier by tier.
#pragma once

#include "grade/score/grader.hpp"

namespace warplab {

// Returns the whole report except for its points.
LabReport attempt(Builder& builder, const Lab& lab, const std::string& kernel,
                  const GradeOptions& options);

}  // namespace warplab
