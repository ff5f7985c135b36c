// Aligns the steps of a block's warps, as a diff aligns the lines of files. Each warp's steps stay
// in their own order.
#pragma once

#include "simulator/trace/trace.hpp"

namespace warplab::explain {

struct StepOfWarp {
  uint32_t warp = 0;
  uint32_t step = 0;
};

// Steps of different warps that are of the same kind and at the same source line.
struct AlignedSteps {
  sim::TracedStep::Kind kind = sim::TracedStep::kWork;
  uint32_t place = 0;
  std::vector<StepOfWarp> members = {};
};

// The result ends where any warp's record was cut short, since that warp would seem idle
// afterwards.
std::vector<AlignedSteps> align(const sim::Trace& trace, const sim::TracedBlock& block);

}  // namespace warplab::explain
