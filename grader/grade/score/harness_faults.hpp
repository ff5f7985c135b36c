// Tells a fault of a lab's harness.cu from one of the answer, with which it shares a process.
#pragma once

#include "grade/score/grader.hpp"

namespace warplab {

// `run` shows the finding. Throws LabFault if that is not the answer's doing.
void check_harness(const Answer& answer, Builder& builder, const Run& run, const Finding& finding);

}  // namespace warplab
