// Tells a loop that waits from one that works. Lanes that come round to the head of a loop with
// nothing changed, neither in memory nor in the registers that the loop acts on, will keep doing so
// until another thread changes memory. That is a proof, so a deadlock is never a guess.
#pragma once

#include "simulator/exec/machine.hpp"

namespace warplab::sim {

// Called at the head of a loop. Returns whether the lanes should let others run.
bool should_yield(const Step& step, const Instruction& loop_head);

// The lanes of `warp` that are proven to spin as memory stands now.
Mask spinning_lanes(const Machine& machine, const Warp& warp);

}  // namespace warplab::sim
