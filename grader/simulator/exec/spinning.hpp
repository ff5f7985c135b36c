// Tells a loop that waits from one that works. Lanes that come round to the head of a loop with
// nothing changed, neither in memory nor in the registers that the loop acts on, will keep doing so
// until another thread changes memory. That is a proof, so a deadlock is never a guess.
#pragma once

#include "simulator/exec/gang.hpp"

namespace warplab::sim {

// The micro-op for the head of a loop. It takes a quick look, and goes on if the first lane's state
// is not what it was last time and it is not yet time to yield.
const MicroOp* pass_loop_head(const MicroOp* op, std::byte* rows, Gang& gang);

// Called at the head of a loop where the quick look was not enough. Returns whether the lanes
// should let others run.
bool should_yield(Gang& gang, const Instruction& loop_head);

// The lanes of `warp` that are proven to spin as memory stands now.
Mask spinning_lanes(const Machine& machine, const Warp& warp);

}  // namespace warplab::sim
