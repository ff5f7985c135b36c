// Chooses, among a lab's hints, those for what stands between an answer and full marks.
#pragma once

#include "course/lab.hpp"
#include "report/report.hpp"

namespace warplab {

// Null at full marks, for code that does not build, and where the lab has no hint that fits.
const Hint* choose_hint(const Lab& lab, const LabReport& report);

}  // namespace warplab
