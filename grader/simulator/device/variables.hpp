// Initialises __device__ and __constant__ variables.
#pragma once

#include "simulator/decode/program.hpp"
#include "simulator/exec/memory.hpp"

namespace warplab::sim {

// All variables must have their addresses by now, as one may point to another.
void initialise(const Program& program, const GlobalVariable& variable, const Region& region);

// Initialises all of a program's variables again. Returns their total size in bytes.
uint64_t reset_variables(Program& program, const DeviceMemory& memory);

// False for string literals and the like, whose names can mean other things in another build.
bool is_named_in_source(const ptx::Variable& variable);

}  // namespace warplab::sim
