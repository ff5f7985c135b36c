// warplab hint
#include "cli/setup.hpp"
#include "system/fault.hpp"

namespace warplab {

Subcommand hint_command() {
  return {.name = "hint", .run = []() -> int { throw Fault("hint is not built yet"); }};
}

}  // namespace warplab
