// Holds a run's counters to a lab's rules.
#pragma once

#include "run/checked_cases.hpp"

namespace warplab {

// One `rule` finding for each rule that any of the runs breaks.
std::vector<Finding> check_rules(const Lab& lab, std::span<const CheckedRun> runs);

}  // namespace warplab
