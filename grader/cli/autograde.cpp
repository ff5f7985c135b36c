// warplab autograde
#include "cli/setup.hpp"
#include "system/fault.hpp"

namespace warplab {

Subcommand autograde_command() {
  return {.name = "autograde", .run = []() -> int { throw Fault("autograde is not built yet"); }};
}

}  // namespace warplab
