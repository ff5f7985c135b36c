// Grades the labs on this machine, and prints the report: `warplab grade`.
#pragma once

#include "base/exit_status.hpp"
#include "grade/choices.hpp"

namespace warplab {

struct GradeRequest {
  GradingChoices choices;
  std::string from;         // as answers_folder takes it
  bool solutions = false;   // grades the model answers instead
  bool baseline = false;    // grades the baselines instead, and prints their modelled times
  std::string only_case;    // as parse_cases takes it; then nothing is scored
  bool for_editor = false;  // prints the findings as compilers do, in place of the report
  std::string json;         // a file to write, unless empty
  std::string junit;        // likewise
};

// Succeeds on full marks. Throws Fault.
ExitStatus grade_labs(const GradeRequest& request);

}  // namespace warplab
