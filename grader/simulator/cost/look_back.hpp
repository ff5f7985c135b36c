// Blocks that wait for earlier ones, as in a scan with decoupled look-back, a chain or a lock. The
// simulator runs blocks in order, so that none waits in a recording. This plays the waits out.
#pragma once

#include "simulator/cost/multiprocessor.hpp"

namespace warplab::sim {

struct LookBack {
  Polling polling;
  std::span<const Handover> handovers;
  double places;             // for blocks, on the whole card
  double cycles_in_a_place;  // for each handover, if no block waits
};

// Returns the cycles that the card takes for each handover.
double cycles_for_a_handover(const LookBack& look_back, const CardProfile& profile);

}  // namespace warplab::sim
