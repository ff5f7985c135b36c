// Runs neighbouring warps of a block as a gang.
//
// A gang stops short of anything whose order among warps can show in a program without races, such
// as an atomic or a printf. Its warps then go on one after another, as they always could have.
#pragma once

#include "simulator/exec/machine.hpp"

namespace warplab::sim {

// Takes `warp` as far as it can go together with the warps after it. Returns whether it moved.
bool run_in_gangs(Machine& machine, Warp& warp);

}  // namespace warplab::sim
