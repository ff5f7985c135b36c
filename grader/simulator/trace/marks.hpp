// Finds the recorded step that corresponds to a step of a finding's witness.
#pragma once

#include "simulator/trace/catalogue.hpp"

namespace warplab::sim {

// The lanes of one instruction are checked from the lowest up, so a higher lane's part in the
// present instruction cannot be the earlier access of a race.
bool is_from_earlier_execution(const WitnessStep& wanted, const WitnessStep& later, int warp_size);

// Call this as soon as the witness is known, since it picks the latest step that matches. The
// caller sets Mark::fault. It returns nothing only for the source of a value that it cannot find.
std::optional<Mark> mark_for(const Witness& witness, const WitnessStep& wanted,
                             const TracedBlock& block, Catalogue& catalogue, int warp_size);

}  // namespace warplab::sim
