// What one run shows can call for another.
#pragma once

#include "grade/run/plan.hpp"
#include "grade/score/evidence.hpp"

namespace warplab {

// Follows up what a run of the optimised build only suggests: a shared race, or a count over a
// bound.
void follow_leads(const Answer& answer, const RunResult& optimised, Evidence& evidence);

// Shrinks the wrong result and the first error, and runs the smallest case under all the checkers.
void illustrate_failures(const Answer& answer, const Plan& plan, Effort budget, Evidence& evidence);

// Says in which case and build the finding showed, what its input was, and how to repeat it. For a
// wrong result it adds the likeliest cause that the runs support.
Finding in_context(const Answer& answer, const Evidence& evidence, const Sighting& sighting);

// The calls that show the finding.
CaseSequence calls_behind(const Sighting& sighting);

}  // namespace warplab
