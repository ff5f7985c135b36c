// Runs unchecked blocks on several host cores, with the same outcome as on one.
//
// Each core claims a batch of consecutive blocks at a time. Before it does anything whose effect
// depends on the order of the blocks, such as a global atomic, a printf or a report, it waits for
// its turn, which comes when all earlier blocks have ended. Only a program with a race can tell the
// difference.
#pragma once

#include "simulator/exec/machine.hpp"

namespace warplab::sim {

// Returns false if a block might wait for a later one, or if the schedule or the clock needs a
// single core.
bool can_spread_over_cores(const Execution& execution);

// Runs the launch's blocks from `machine.blocks_started` up to `end`, on `machine` and on up to
// `cores` - 1 others. `observers` may be told of accesses by several cores at once. Throws Stopped.
void run_on_cores(Machine& machine, const Observers& observers, uint64_t end, size_t cores);

}  // namespace warplab::sim
