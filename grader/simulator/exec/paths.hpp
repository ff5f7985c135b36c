// How the lanes of a warp part, meet again, and take turns.
#pragma once

#include <optional>

#include "simulator/exec/machine.hpp"

namespace warplab::sim {

// The lanes that go to the branch's `target`.
Mask lanes_taking(const Step& step, const Instruction& branch);

// Parts `path` at a branch. It goes on with one side, and the other waits its turn.
void diverge(Warp& warp, Path& path, const Instruction& branch, Mask taken);

// `path` has reached its reconvergence point. Returns true if it came last and now holds all its
// lanes.
bool arrive_at_reconvergence(Warp& warp, Path& path);

// Lets the lanes at one such point go on without those that cannot come. Returns false if none
// wait.
bool release_a_reconvergence(Warp& warp);

void exit_lanes(Warp& warp, Mask lanes);

// After lanes have started or stopped waiting: joins paths, or parts them, as the schedule wants.
void regroup(const Machine& machine, Warp& warp);

// Removes the path whose turn it is from the warp.
std::optional<Path> take_ready_path(Machine& machine, Warp& warp);

}  // namespace warplab::sim
