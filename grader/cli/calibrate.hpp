// Measures this GPU's profile for the speed model, and derives each lab's target from it:
// `warplab calibrate`.
#pragma once

#include <string>

#include "base/exit_status.hpp"

namespace warplab {

struct CalibrateRequest {
  std::string out;     // the .toml file for the profile; if empty, the profile is printed
  bool apply = false;  // makes it the course's card, renews each lab.toml, and verifies the labs
};

// Fails only if the labs do not verify after `apply`. Throws Fault without an NVIDIA GPU and nvcc.
ExitStatus calibrate(const CalibrateRequest& request);

}  // namespace warplab
