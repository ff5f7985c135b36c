// Runs consecutive warps of a block as a gang (see gang.hpp).
//
// A gang stops before any instruction whose order among warps a race-free program could observe,
// such as an atomic or a printf. Its warps then continue one after another.
#pragma once

#include "simulator/exec/machine.hpp"

namespace warplab::sim {

// Runs `warp` together with the warps after it for as long as they can form a gang. Returns whether
// a gang ran.
bool run_in_gangs(Machine& machine, Warp& warp);

}  // namespace warplab::sim
