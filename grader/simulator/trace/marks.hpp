// Finds the recorded step that a checker's witness speaks of.
#pragma once

#include "simulator/trace/catalogue.hpp"

namespace warplab::sim {

// Call it as soon as the witness is known, while its steps are the latest of their kind.
// `fault` is left for the caller to set. Only the source of a value may have no mark.
std::optional<Mark> mark_for(const Witness& witness, const WitnessStep& wanted,
                             const TracedBlock& block, Catalogue& catalogue, int warp_size);

}  // namespace warplab::sim
