// warplab new-lab
#include "cli/setup.hpp"
#include "system/fault.hpp"

namespace warplab {

Subcommand new_lab_command() {
  return {.name = "new-lab", .run = []() -> int { throw Fault("new-lab is not built yet"); }};
}

}  // namespace warplab
