// Block-level barriers: __syncthreads(), and PTX's numbered barriers, which can wait for a given
// count of threads.
#pragma once

#include "simulator/exec/machine.hpp"

namespace warplab::sim {

// Registers the arrival of each warp whose live lanes have all reached a barrier, and releases the
// warps that wait at a barrier that is now complete.
void release_barriers(Machine& machine, Block& block);

}  // namespace warplab::sim
