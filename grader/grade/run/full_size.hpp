// What a lab's code launches in the timed case, and what that would cost on a card. Neither of
// these runs gives results.
#pragma once

#include "grade/run/counts.hpp"
#include "grade/run/lab_session.hpp"

namespace warplab {

constexpr int kModelledWarpSize = 32;

struct FullSizeRun {
  std::vector<Finding> findings = {};  // if there are any, the call did not get through
  Counts counts = {};
  uint64_t grid_threads = 0;  // of the largest launch
  sim::Cost cost = {};
};

// Runs the host code alone. It counts the launches and the copies to the host.
FullSizeRun survey_launches(const Problem& problem, const SimulatorBuild& build, const Case& timed);

// Enough to model a valid answer of any shape.
constexpr uint64_t kFullSizeInstructions = 600'000'000;
// For an answer that has already lost the points for speed.
constexpr uint64_t kInstructionsForAnEstimate = 40'000'000;

// Runs a sample of the blocks of the optimised code. It gives the modelled time and the counters.
FullSizeRun model_full_size(const Problem& problem, const SimulatorBuild& build,
                            const sim::CardProfile& profile,
                            uint64_t instructions = kFullSizeInstructions);

}  // namespace warplab
