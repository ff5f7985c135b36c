// Checks the counters of a run against a lab's rules.
#pragma once

#include <span>

#include "grade/run/counts.hpp"

namespace warplab {

// One `rule` finding for each rule that any of the counts breaks.
std::vector<Finding> check_rules(const Lab& lab, std::span<const Counts> all_counts);

}  // namespace warplab
