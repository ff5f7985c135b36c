// Finds the recorded step that corresponds to a step that a finding cites.
#pragma once

#include "simulator/trace/catalogue.hpp"

namespace warplab::sim {

// The lanes of one instruction are checked from the lowest up, so a higher lane's part in the
// present instruction cannot be the earlier access of a race.
bool is_from_earlier_execution(const CitedStep& wanted, const CitedStep& later, int warp_size);

// Call this as soon as the steps are cited, since it picks the latest step that matches. The
// caller sets Mark::fault. It returns nothing only for the source of a value that it cannot find.
std::optional<Highlight> highlight_for(const CitedSteps& cited_steps, const CitedStep& wanted,
                                       const TracedBlock& block, Catalogue& catalogue,
                                       int warp_size);

}  // namespace warplab::sim
