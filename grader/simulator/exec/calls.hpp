// Calls and returns, including the allocation of registers and stack for the callee.
#pragma once

#include "simulator/exec/machine.hpp"

namespace warplab::sim {

// Empties the stack, and opens the kernel's own frame.
void enter_kernel(Machine& machine, Warp& warp);

// Enters the call at which `path` stands. Returns false, having changed nothing, on a stack
// overflow.
bool enter_call(Machine& machine, Warp& warp, Path& path);

void return_to_caller(const Machine& machine, Warp& warp, Path& path);

// The same for a gang, whose affine forms pass through arguments and results. These do not update
// the warps' paths.
bool enter_call(Gang& gang, const Instruction& call);
void return_to_caller(Gang& gang, const Instruction& leave);

}  // namespace warplab::sim
