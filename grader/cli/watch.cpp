// warplab watch
#include "cli/setup.hpp"
#include "system/fault.hpp"

namespace warplab {

Subcommand watch_command() {
  return {.name = "watch", .run = []() -> int { throw Fault("watch is not built yet"); }};
}

}  // namespace warplab
