// The grading of one part of an answer, tier by tier.
#pragma once

#include "grade/score/grader.hpp"

namespace warplab {

// Adds what the runs show to `report`, which has the answer's source: everything but the points.
// It sets the answer's grid_threads, and returns a run that shows the first finding, if one does.
std::optional<Run> attempt(Answer& answer, Builder& builder, const GradeOptions& options,
                           LabReport& report);

}  // namespace warplab
