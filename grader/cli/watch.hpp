// Grades a lab again whenever its file is saved: `warplab watch`.
#pragma once

#include "base/exit_status.hpp"
#include "grade/choices.hpp"

namespace warplab {

struct WatchRequest {
  GradingChoices choices;
  std::string from;         // as answers_folder takes it
  bool for_editor = false;  // also prints the findings as compilers do
};

// Runs until it is interrupted, or throws Fault.
ExitStatus watch_labs(const WatchRequest& request);

}  // namespace warplab
