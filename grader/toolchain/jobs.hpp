// Runs compilers, within limits, at most one for each core at a time.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/sandbox/process.hpp"
#include "toolchain/answer_budget.hpp"

namespace warplab {

using Job = std::vector<std::string>;  // a command line

// For each compiler that works on the kit's code or on a whole program, and not on an answer.
constexpr ProcessLimits kCompilerLimits{.cpu_seconds = 60,
                                        .waiting_seconds = 120,
                                        .memory_bytes = uint64_t{4} << 30,
                                        .output_bytes = 1 << 20,
                                        .file_bytes = 256 << 20};

// Where jobs run, and what they may read there.
struct JobFolder {
  fs::path folder;
  bool confined = false;
  // What a confined job may read, in addition to the folder and installed software.
  std::vector<fs::path> readable = {};
  AnswerBudget* budget = nullptr;  // if the jobs build an answer

  ProcessLimits limits() const {
    return budget != nullptr ? budget->compiler_limits() : kCompilerLimits;
  }
};

// Safe to use from several threads.
class JobRunner {
 public:
  JobRunner();

  // Runs the jobs side by side in their folder. Yields the outcome of the first in the list that
  // failed; those not yet started are then skipped. Throws Fault if the machine is to blame.
  std::optional<Outcome> first_failure(const std::vector<Job>& jobs, const JobFolder& place);

 private:
  Slots cores_;
};

}  // namespace warplab
