// Tells a machine that cannot grade from an answer that is wrong.
#pragma once

#include <functional>

#include "grade/score/grader.hpp"

namespace warplab {

using GradeText = std::function<LabReport(const Lab&, const std::string& kernel, bool is_trial)>;

// Unless it must reach a card, a trial ends at the rule that the baseline breaks. `builder` must
// outlive the result.
GradeText grading_with(Builder& builder, const GradeOptions& options);

// Grades an answer whose mark will be recorded. Returns a report whose failures are the answer's
// own, or throws Fault.
//
// After a failure that the machine could have caused, the lab's baseline must pass. If the failure
// could also be a passing one, the answer is then graded again, and that grade counts.
LabReport grade_for_record(const Lab& lab, const std::string& kernel, const GradeText& grade);

// A broken lab or compiler would give everybody 0. This builds and grades the lab's baseline
// afresh, with some use of the standard library, and throws Fault unless it is right. That is a
// LabFault if the lab in common/trial works, which also stands in for a lab with no baseline.
LabReport try_baseline(const Lab& lab, const GradeText& grade);

// Whether the finding might go away on a machine that is less busy.
bool may_be_transient(const Finding& finding);

}  // namespace warplab
