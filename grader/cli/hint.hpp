// Prints a hint for the first thing that is wrong with a lab: `warplab hint`.
#pragma once

#include <cstdint>
#include <string>

#include "base/exit_status.hpp"

namespace warplab {

struct HintRequest {
  std::string lab;     // as select_labs takes it
  uint64_t level = 1;  // how many hints to show; each gives more away than the last
  std::string from;    // as answers_folder takes it
};

// Throws Fault.
ExitStatus give_hint(const HintRequest& request);

}  // namespace warplab
