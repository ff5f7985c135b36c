// A baseline's modelled time, as lab.toml records it.
#pragma once

#include "grade/report/report.hpp"

namespace warplab {

// Returns the value for a part's speed.baseline_microseconds. Throws Fault if the report on that
// part has no modelled time.
std::string baseline_microseconds(const LabReport& baseline);

}  // namespace warplab
