// Picks which of a tier's wrong results to report, and adds its likely cause.
#pragma once

#include "grade/run/tier.hpp"

namespace warplab {

// The smallest case that came out wrong, if any did. `runs` has one for each warp width.
std::optional<Finding> smallest_failure(std::span<const TierRun> runs);

}  // namespace warplab
