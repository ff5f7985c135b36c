// Picks the one wrong result to show of a tier, and says what the other runs suggest.
#pragma once

#include "run/tier.hpp"

namespace warplab {

// The smallest case that came out wrong, if any did. `runs` has one for each warp width.
std::optional<Finding> smallest_failure(std::span<const TierRun> runs);

}  // namespace warplab
