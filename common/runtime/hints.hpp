// The runtime calls that are only hints: they change how fast a program runs, what a card reserves
// for it, or what a profiler records. Here they check their arguments, and store the values that a
// program can read back.
#pragma once

namespace warplab::runtime {

void reset_hints();

}  // namespace warplab::runtime
