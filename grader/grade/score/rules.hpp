// Checks what the runs of a grade counted against a lab's rules.
#pragma once

#include "grade/score/evidence.hpp"

namespace warplab {

// One `rule` finding for each rule that is broken.
std::vector<Sighting> check_rules(const Part& part, const std::deque<RunResult>& results,
                                  bool also_at_full_size = true);

bool has_rule_at_full_size(const Part& part);

// An answer that goes wrong may do little at full size, and so keep any upper bound. This says
// whether a call at that size has done enough work for its counts to mean something.
bool has_counts_at_full_size(const Answer& answer, const std::deque<RunResult>& results);

// The call in which a run of the optimised build passed a bound for a block or a thread. That
// breaks no rule, but the code as written is likely to break it there.
std::optional<size_t> call_over_a_bound(const Part& part, const RunResult& optimised);

}  // namespace warplab
