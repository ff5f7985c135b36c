// Picks the one wrong result to show, and says what the pattern of failures suggests.
#pragma once

#include "run/checked_cases.hpp"

namespace warplab {

// The smallest case that came out wrong, if any did.
std::optional<Finding> smallest_failure(std::span<const CheckedRun> runs);

}  // namespace warplab
