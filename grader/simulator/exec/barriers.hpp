// A block's barriers: __syncthreads(), and those that PTX numbers and gives a count of threads.
#pragma once

#include "simulator/exec/machine.hpp"

namespace warplab::sim {

// Counts in the warps whose live lanes have all come to a barrier, and lets those at a full one go.
void release_barriers(Machine& machine, Block& block);

}  // namespace warplab::sim
