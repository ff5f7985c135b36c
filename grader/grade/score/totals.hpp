// Puts several timed cases, or several parts, together in one report.
#pragma once

#include "grade/report/report.hpp"

namespace warplab {

// Sets the report's `speed` and `speeds`, from one for each timed case.
void set_speeds(LabReport& report, std::vector<Speed> speeds);

// The report on a lab, from those on its parts.
LabReport sum_of_parts(std::vector<LabReport> parts);

}  // namespace warplab
