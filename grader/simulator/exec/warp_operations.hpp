// Matches up the lanes that wait at warp operations, such as __shfl_sync and __syncwarp, and
// completes each operation once its lanes have arrived. collectives.hpp computes the results.
#pragma once

#include "simulator/exec/machine.hpp"

namespace warplab::sim {

// The fast path, for a path that holds all the live lanes and stands at a warp operation. It
// performs the operation, advances the path and returns true, unless the lanes pass different
// masks.
bool complete_warp_operation_alone(Machine& machine, Warp& warp, Path& path);

// Completes each warp operation whose lanes have all arrived. Returns whether there was one.
bool complete_warp_operations(Machine& machine, Warp& warp);

// Completes one warp operation with only the lanes that have arrived, because the others are
// blocked elsewhere. Returns whether any lane was waiting.
bool force_a_warp_operation(Machine& machine, Warp& warp);

}  // namespace warplab::sim
