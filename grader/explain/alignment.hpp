// Lines up the steps of a block's warps, keeping each warp's own order.
#pragma once

#include "simulator/trace/trace.hpp"

namespace warplab::explain {

struct StepOfWarp {
  uint32_t warp = 0;
  uint32_t step = 0;
};

// Steps of one kind at one place.
struct AlignedSteps {
  sim::TracedStep::Kind kind = sim::TracedStep::kWork;
  uint32_t place = 0;
  std::vector<StepOfWarp> members = {};
};

// It ends where the record of any warp was cut short: further on, that warp would seem idle.
std::vector<AlignedSteps> align(const sim::Trace& trace, const sim::TracedBlock& block);

}  // namespace warplab::explain
