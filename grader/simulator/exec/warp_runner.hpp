// Runs one warp, path by path, until each of its lanes has exited, is waiting or is spinning.
#pragma once

#include "simulator/exec/machine.hpp"

namespace warplab::sim {

void start_warp(Machine& machine, Warp& warp);

// Returns whether a lane ran that is not proven to spin.
bool run_warp(Machine& machine, Warp& warp);

}  // namespace warplab::sim
