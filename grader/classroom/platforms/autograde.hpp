// Grades one submission inside an autograding platform's job, and writes the results in that
// platform's format: `warplab autograde`.
#pragma once

#include "base/exit_status.hpp"
#include "grade/choices.hpp"

namespace warplab {

enum class Platform : uint8_t { kGithub, kClassroom50, kGradescope };

struct AutogradeRequest {
  Platform platform = Platform::kGithub;
  GradingChoices choices;
  std::string from = ".";   // the submission's folder
  std::string out = ".";    // the folder for result files
  std::string junit;        // a file to write, unless empty
  bool unconfined = false;  // on Classroom 50, grades even if the answer cannot be confined
};

// Succeeds whatever the score is, because platforms take any other status for a fault of the
// machine. After a real fault, it returns kFault or throws Fault, and leaves no results.
ExitStatus autograde(const AutogradeRequest& request);

}  // namespace warplab
