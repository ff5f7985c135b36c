// Runs a lab's cases at one warp width, under all the checkers.
#pragma once

#include <algorithm>
#include <map>

#include "run/shapes.hpp"

namespace warplab {

struct CaseResult {
  Case test;
  bool passed = false;
  std::optional<Finding> wrong;  // neither passed nor wrong: the run ended before or during it
};

struct Tally {
  uint64_t value = 0;
  std::vector<SourceLine> sites;
};

struct CheckedRun {
  int warp_size = 32;
  std::vector<CaseResult> cases;
  std::vector<Finding> findings;
  std::map<Counter, Tally> counters;
  std::vector<Finding> full_size_findings;
  uint64_t unchecked_size = 0;  // one that would tell more, but is too large for the checkers
  std::string output;

  bool all_passed() const {
    return std::all_of(cases.begin(), cases.end(),
                       [](const CaseResult& result) { return result.passed; });
  }
};

struct CaseOptions {
  uint64_t seed = 0;
  sim::Schedule schedule = sim::Schedule::kLockstep;
};

CheckedRun run_checked_cases(const Lab& lab, const SimulatorBuild& build,
                             const Reference& reference, int warp_size, const CaseOptions& options);

}  // namespace warplab
