// Turns one PTX function into the intermediate form.
#pragma once

#include "simulator/ir/function.hpp"

namespace warplab::sim {

class Program;

// An instruction that the simulator lacks becomes one that stops the launch and names it.
// Throws ptx::Error if the function as a whole cannot be decoded.
Function decode(Program& program, uint32_t module, const ptx::Function& syntax);

}  // namespace warplab::sim
