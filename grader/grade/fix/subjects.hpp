// Tries fixes on an answer to a lab, and on a whole program.
#pragma once

#include "grade/advice/advice.hpp"
#include "grade/run/program.hpp"
#include "grade/run/run.hpp"

namespace warplab::fix {

// A finding of a grade, and the run that shows it again.
struct Failure {
  Finding finding;
  Run run;
  Effort effort = 0;  // that its calls took
};

// Both try the first race that a barrier or a fence might mend. `broken_rules` are all that the
// answer breaks, whether or not its report lists them.
void try_on_answer(Builder& builder, const Answer& answer, const advice::Reader& reader,
                   const std::vector<Failure>& failures, const std::vector<Finding>& broken_rules,
                   LabReport& report);
void try_on_program(Builder& builder, const ProgramRun& request, RunReport& report);

}  // namespace warplab::fix
