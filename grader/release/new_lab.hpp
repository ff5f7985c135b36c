// Adds a working lab to the kit, for its author to edit: `warplab new-lab`.
#pragma once

#include <string>

#include "base/exit_status.hpp"
#include "course/kit.hpp"
#include "course/lab.hpp"

namespace warplab {

struct NewLabRequest {
  std::string name;                 // "prefix-max" gets the next free number; or "07-prefix-max"
  std::string start = "reduction";  // a folder of templates/lab
};

// Throws Fault if the name is malformed or taken.
ExitStatus add_lab(const NewLabRequest& request);

// Whether the lab's handout, apart from its title, is still as add_lab wrote it.
bool has_handout_of_new_lab(const Kit& kit, const Lab& lab);

}  // namespace warplab
