// Makes a failing case as small and as plain as it can be while it still fails in the same way.
#pragma once

#include "grade/run/run.hpp"

namespace warplab {

// `finding` is one of the result's, or its wrong result. Returns the result of a fresh process that
// shows it in its last call, after no more earlier calls than it needs. Returns nothing if it does
// not show again.
std::optional<RunResult> shrink(const Answer& answer, const RunResult& result,
                                const Finding& finding, Effort budget);

}  // namespace warplab
