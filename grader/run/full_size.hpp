// Runs a lab's optimised code at full size on the simulator, by sample, to model its time.
#pragma once

#include "run/lab_session.hpp"

namespace warplab {

constexpr int kModelledWarpSize = 32;

struct FullSizeRun {
  std::vector<Finding> findings;  // with an error among them, the cost means nothing
  sim::Cost cost;

  // A launch leaves far more in scratch than the next one reads. Small cases cannot show whether
  // that loses part of the answer.
  bool drops_partial_results = false;
};

// Allows for a valid answer of any shape. An answer that has already broken a rule gets less.
constexpr uint64_t kFullSizeInstructions = 600'000'000;

FullSizeRun model_full_size(const Lab& lab, const SimulatorBuild& build, const Reference& reference,
                            const sim::CardProfile& profile,
                            uint64_t instructions = kFullSizeInstructions);

// For a session that runs the optimised code alone.
SessionSetup measuring(const sim::CardProfile& profile, sim::Sampling sampling);

}  // namespace warplab
