// Records a trace, within fixed bounds on its memory.
#pragma once

#include "simulator/checkers/findings.hpp"
#include "simulator/exec/observers.hpp"
#include "simulator/exec/timeline.hpp"

namespace warplab::sim {

struct Trace;

// Add the tracer after the checkers, since it ties their reports to the steps. `trace` is valid at
// every moment, so it can be used however the run ends.
void add_tracer(Observers& observers, Trace& trace, const Findings& findings,
                const Timeline& timeline);

}  // namespace warplab::sim
