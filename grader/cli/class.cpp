// warplab class
#include "cli/setup.hpp"
#include "system/fault.hpp"

namespace warplab {

Subcommand class_command() {
  return {.name = "class", .run = []() -> int { throw Fault("class is not built yet"); }};
}

}  // namespace warplab
