// warplab doctor
#include "cli/setup.hpp"
#include "system/fault.hpp"

namespace warplab {

Subcommand doctor_command() {
  return {.name = "doctor", .run = []() -> int { throw Fault("doctor is not built yet"); }};
}

}  // namespace warplab
