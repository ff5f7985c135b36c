// Warp operations: where lanes wait for each other.
#pragma once

#include "simulator/exec/machine.hpp"

namespace warplab::sim {

// For a path that holds all the live lanes, and stands at a warp operation. Carries that out, moves
// the path on and returns true, unless the lanes name different masks.
bool complete_warp_operation_alone(Machine& machine, Warp& warp, Path& path);

// Carries out each warp operation whose lanes have all come. Returns whether there was one.
bool complete_warp_operations(Machine& machine, Warp& warp);

// Carries out one with the lanes that have come, the others being stuck elsewhere. Returns whether
// any lane was waiting.
bool force_a_warp_operation(Machine& machine, Warp& warp);

}  // namespace warplab::sim
