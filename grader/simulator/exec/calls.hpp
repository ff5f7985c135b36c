// Calls and returns, and the room that they take in a warp's registers and on its stack.
#pragma once

#include "simulator/exec/machine.hpp"

namespace warplab::sim {

// Empties the stack, and opens the kernel's own frame.
void enter_kernel(Machine& machine, Warp& warp);

// For a path that stands at a call. Returns false, having changed nothing, if that goes too deep.
bool enter_call(Machine& machine, Warp& warp, Path& path);

void return_to_caller(const Machine& machine, Warp& warp, Path& path);

// The same for a gang, which takes its forms along. These leave the warps' paths as they were.
bool enter_call(Gang& gang, const Instruction& call);
void return_to_caller(Gang& gang, const Instruction& leave);

}  // namespace warplab::sim
