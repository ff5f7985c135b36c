// warplab release
#include "cli/setup.hpp"
#include "system/fault.hpp"

namespace warplab {

Subcommand release_command() {
  return {.name = "release", .run = []() -> int { throw Fault("release is not built yet"); }};
}

}  // namespace warplab
