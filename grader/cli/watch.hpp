// Grades a lab again whenever its file is saved: `warplab watch`.
#pragma once

#include "base/exit_status.hpp"
#include "grade/choices.hpp"

namespace warplab {

struct WatchRequest {
  GradingChoices choices;
  std::string from;  // as answers_folder takes it
};

// Runs until it is interrupted, or throws Fault.
ExitStatus watch_labs(const WatchRequest& request);

}  // namespace warplab
