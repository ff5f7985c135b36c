// Runs a CUDA or HIP program on the simulator, and prints what the checkers find: `warplab run`.
#pragma once

#include "base/exit_status.hpp"
#include "cli/program_choices.hpp"
#include "grade/run/program.hpp"

namespace warplab {

struct CheckRequest {
  std::vector<std::string> files;
  ProgramChoices program;
  int warp_size = 32;
  Frontend frontend = Frontend::kAuto;
  sim::Schedule schedule = sim::Schedule::kLockstep;
  uint64_t seed = 0;  // of a random schedule
  sim::Checks checks = sim::Checks::kAll;
  std::optional<uint64_t> jobs;  // the most cores to use
  bool counters = false;         // prints each launch's counters and modelled time
  bool for_editor = false;       // prints the findings as compilers do
  std::string json;              // a file to write, unless empty
};

// Succeeds if there is no error and the program exits with 0. Throws Fault.
ExitStatus check_program(const CheckRequest& request);

}  // namespace warplab
