// Checks what the runs of a grade counted against a lab's rules.
#pragma once

#include "grade/score/evidence.hpp"

namespace warplab {

// One `rule` finding for each rule that is broken.
std::vector<Sighting> check_rules(const Lab& lab, const std::deque<RunResult>& results);

// The call in which a run of the optimised build passed a bound for a block or a thread. That
// breaks no rule, but the code as written is likely to break it there.
std::optional<size_t> call_over_a_bound(const Lab& lab, const RunResult& optimised);

}  // namespace warplab
