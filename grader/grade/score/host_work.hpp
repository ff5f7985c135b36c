// In a lab with host buffers, the answer's host code has the inputs, and could do the work itself.
// So some cases are run again with every launch skipped, to see what the host then knows.
#pragma once

#include "grade/score/evidence.hpp"

namespace warplab {

// Adds a wrong result to the evidence for each group of cases whose results come from the host.
void look_for_host_work(const Answer& answer, Evidence& evidence);

}  // namespace warplab
