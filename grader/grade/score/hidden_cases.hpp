// A lab's hidden cases. They are an attempt of their own, so that nothing which they show can reach
// the report except through here.
#pragma once

#include "grade/score/grader.hpp"

namespace warplab {

// Returns nothing if this grade does not run them. Throws LabFault if it must, and this copy of the
// lab lacks them.
std::optional<Problem> load_hidden_cases(Builder& builder, const Lab& lab, HiddenUse use);

// Adds their group to the report on a part. If all else was right, and `hidden` is not null, it
// runs them.
void add_hidden_cases(const Answer& answer, const Problem* hidden, Builder& builder,
                      const GradeOptions& options, LabReport& report);

}  // namespace warplab
