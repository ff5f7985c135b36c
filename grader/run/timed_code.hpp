// Checks the results of the code that is timed. The cases run other code, built without
// optimisation, and the full-size run is a sample whose results mean nothing.
#pragma once

#include "run/full_size.hpp"

namespace warplab {

enum class Reach : uint8_t {
  kOneCase,    // the lab's largest, and the telling size if there is one
  kEveryLine,  // and larger ones, until each line that ran at full size has run in a checked call
  kFullSize,   // all of them, which takes some seconds
};

struct TimedCodeCheck {
  const sim::CardProfile& profile;
  const sim::Cost& timed;  // of the full-size run
  uint64_t seed;
  uint64_t telling_size;  // or 0
  Reach reach;
};

// Runs every block of the optimised code at growing sizes, and yields the first fault.
std::optional<Finding> check_timed_code(const Lab& lab, const SimulatorBuild& build,
                                        const Reference& reference, const TimedCodeCheck& check);

}  // namespace warplab
