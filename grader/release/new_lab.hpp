// Adds a working lab to the kit, for its author to edit: `warplab new-lab`.
#pragma once

#include <string>

#include "base/exit_status.hpp"

namespace warplab {

struct NewLabRequest {
  std::string name;                 // "prefix-max" gets the next free number; or "07-prefix-max"
  std::string start = "reduction";  // a folder of templates/lab
};

// Throws Fault if the name is malformed or taken.
ExitStatus add_lab(const NewLabRequest& request);

}  // namespace warplab
