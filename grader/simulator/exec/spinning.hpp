// Detects spin loops. If lanes return to the head of a loop with nothing changed, either in memory
// or in the registers that the loop depends on, they will keep doing so until another thread
// changes memory. Deadlocks are found from that, and not from a timeout.
#pragma once

#include "simulator/exec/gang.hpp"

namespace warplab::sim {

// The micro-op for the head of a loop. It continues if a hash of the first lane's state has changed
// since the last iteration and it is not yet time to yield. Otherwise it exits to the runner.
const MicroOp* pass_loop_head(const MicroOp* op, std::byte* rows, Gang& gang);

// Makes the full check at the head of a loop, after pass_loop_head has exited. Returns whether the
// lanes should let others run.
bool should_yield(Gang& gang, const Instruction& loop_head);

// The lanes of `warp` that are proven to spin as memory stands now.
Mask spinning_lanes(const Machine& machine, const Warp& warp);

}  // namespace warplab::sim
