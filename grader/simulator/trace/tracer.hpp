// Records a trace, within fixed bounds on its memory.
#pragma once

#include "simulator/checkers/findings.hpp"
#include "simulator/exec/observers.hpp"
#include "simulator/exec/timeline.hpp"

namespace warplab::sim {

struct Trace;

// It must come after the checkers, whose reports it ties to the steps. `trace` is whole at
// every moment, however the run ends.
void add_tracer(Observers& observers, Trace& trace, const Findings& findings,
                const Timeline& timeline);

}  // namespace warplab::sim
