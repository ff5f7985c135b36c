// warplab explain
#include "cli/setup.hpp"
#include "system/fault.hpp"

namespace warplab {

Subcommand explain_command() {
  return {.name = "explain", .run = []() -> int { throw Fault("explain is not built yet"); }};
}

}  // namespace warplab
