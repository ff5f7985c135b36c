// Looks for a case that breaks an answer, among those that its lab allows. What it reports is a
// real case, so it cannot raise a false alarm.
//
//   landmarks   the answer's constants and tiles, and the sizes at which its launches change
//   sizes       draws sizes near those
//   values      draws values at the edges of their kind, and patterns of them
//   shrink      makes a failing case small, whether the search found it or a tier did
//
// A case that reaches new code is kept, and later cases are made from it.
#pragma once

#include "grade/run/plan.hpp"

namespace warplab {

// The lab must have a domain. It stops at the first wrong result, and with `stops_at_errors` at the
// first error too.
std::vector<RunResult> search_for_failure(const Answer& answer, const Plan& plan, int warp_size,
                                          const std::string& source, bool stops_at_errors);

}  // namespace warplab
