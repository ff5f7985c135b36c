// Finds the student's line behind a runtime call or a crash, in the executable's debug information.
#pragma once

#include "simulator/checkers/findings.hpp"
#include "toolchain/builder.hpp"

namespace warplab {

sim::HostLocator make_host_locator(const SimulatorBuild& build);

}  // namespace warplab
