// Runs the cases of one tier at one warp width.
#pragma once

#include <stop_token>

#include "grade/run/counts.hpp"
#include "grade/run/lab_session.hpp"

namespace warplab {

struct CaseOptions {
  uint64_t seed = 0;
  sim::Schedule schedule = sim::Schedule::kLockstep;  // of the checked tier
};

struct TierOptions {
  CaseOptions cases;
  uint64_t grid_threads = 0;              // in the answer's largest launch at full size
  uint64_t sweep_threads = 0;             // the sweep ends once it has launched so many
  bool is_strict_between_blocks = false;  // as the lab says
  std::stop_token stop = {};              // on request, run_tier throws Cancelled
  std::function<void(const Case&)> on_case = {};
};

// Fixed, so that the verdict is the same for every seed of the inputs.
constexpr uint64_t kOtherOrderSeed = 1;

struct Cancelled {};

struct TierRun {
  int cases = 0;  // that were run; one that times out in the ladder or timed tier is not counted
  int passed = 0;
  int left_out = 0;             // cases of the sweep that its limit on threads cut off
  std::optional<Case> largest;  // among those that passed
  std::optional<Case> failed;   // the smallest that gave a wrong result or a large tier's error
  std::optional<Case> faulty;   // the first in which the simulator found an error
  sim::Schedule schedule = sim::Schedule::kLockstep;  // under which those two failed
  std::optional<WrongResult> wrong;
  std::vector<Finding> findings;  // of the simulator
  Counts counts;                  // of the checked tier, in lockstep
  std::string output;
};

// Turns a warning into an error, if a lab that is strict between blocks counts it as one.
void make_strict_between_blocks(Finding& finding);

// The instruction budget of a case. It is far more than a right answer takes, even a serial one or
// one with a large fixed grid.
uint64_t instructions_for(const Problem& problem, const Case& test, uint64_t grid_threads);

// The budget of a case under another schedule, given what it took in lockstep. Those schedules run
// a lane at a time, and would take minutes to give up on an endless loop with the usual budget.
constexpr uint64_t instructions_for_other_order(uint64_t in_lockstep) {
  return 4 * in_lockstep + 100'000;
}

// The checked tier runs all its cases. The others stop at the first that fails.
TierRun run_tier(const Problem& problem, const SimulatorBuild& build, Tier tier, int warp_size,
                 const TierOptions& options);

}  // namespace warplab
