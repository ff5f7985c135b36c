// Where in the source a barrier would part two accesses of one block.
#pragma once

#include "simulator/exec/call_tree.hpp"

namespace warplab::sim {

// Both accesses come after `last_barrier`, which may be kNowhere. The facts are one of:
// - line_before and line_after, if it belongs between the two;
// - last_line and first_line, if the accesses are in different rounds of a loop, or calls;
// - one_line.
// There is also in_loop, if both are in one.
Facts place_for_barrier(const CallTree& calls, Site a, Site b, Site last_barrier);

}  // namespace warplab::sim
