// Works out where in the source a barrier would separate two racing accesses of one block.
#pragma once

#include "simulator/exec/call_tree.hpp"

namespace warplab::sim {

// Both accesses come after `last_barrier`, which may be kNowhere. The result holds at most one of:
// - line_before and line_after, if the barrier belongs between those two lines;
// - last_line and first_line, if the accesses are in different rounds of a loop, or different
//   calls;
// - one_line, if both accesses are on the same line.
// It also holds in_loop if both accesses are in a loop.
Facts place_for_barrier(const CallTree& calls, Site a, Site b, Site last_barrier);

}  // namespace warplab::sim
