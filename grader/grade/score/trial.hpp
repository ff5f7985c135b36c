// Tells a machine that cannot grade from an answer that is wrong.
#pragma once

#include <functional>

#include "course/lab.hpp"
#include "grade/report/report.hpp"

namespace warplab {

// Whether a broken compiler, a full disk or an overloaded machine could cause this finding.
// try_baseline then decides whether the machine really is at fault.
bool may_be_machine_fault(const Finding& finding);

using GradeText = std::function<LabReport(const Lab&, const std::string& kernel)>;

// A broken lab or compiler would give everybody 0. This builds and grades the lab's baseline
// afresh, and throws Fault unless it is right.
LabReport try_baseline(const Lab& lab, const GradeText& grade);

}  // namespace warplab
