// The calls that change how fast a program runs, what a card sets aside for it, or what a profiler
// records. The simulator checks their arguments, and keeps the values that a program can read back.
#pragma once

namespace warplab::runtime {

void reset_hints();

}  // namespace warplab::runtime
