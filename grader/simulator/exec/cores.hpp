// Runs blocks that nothing checks on several cores, with the same outcome as on one.
//
// Each core takes a few neighbouring blocks at a time. Before it does anything whose effect depends
// on the order of the blocks, such as a global atomic, a printf or a report, it waits for its turn:
// until all earlier blocks have ended. Only a program that races can tell the difference.
#pragma once

#include "simulator/exec/machine.hpp"

namespace warplab::sim {

// False if its blocks might wait for later ones, or if anything else needs them on one core.
bool can_spread_over_cores(const Execution& execution);

// Runs the launch's blocks from `machine.blocks_started` up to `end`, on `machine` and on up to
// `cores` - 1 others. `observers` may be told of accesses by several cores at once. Throws Stopped.
void run_on_cores(Machine& machine, const Observers& observers, uint64_t end, size_t cores);

}  // namespace warplab::sim
