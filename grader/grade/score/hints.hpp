// Chooses, among a lab's hints, those for what stands between an answer and full marks.
#pragma once

#include "course/lab.hpp"
#include "grade/report/report.hpp"

namespace warplab {

// It is for the first part that lacks points. Returns null at full marks, or if the lab has no hint
// that fits. Only a hint on "build" fits code that does not build.
const Hint* choose_hint(const Lab& lab, const LabReport& report);

}  // namespace warplab
