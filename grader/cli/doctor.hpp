// Shows what this machine has, and checks that it can grade: `warplab doctor`.
#pragma once

#include "base/exit_status.hpp"

namespace warplab {

// Prints a line for each check. Returns kFault if any fails.
ExitStatus diagnose_machine();

}  // namespace warplab
