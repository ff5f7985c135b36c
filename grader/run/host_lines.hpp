// Finds the student's line behind a runtime call or a crash, in the executable's debug information.
#pragma once

#include "build/builder.hpp"
#include "simulator/checkers/findings.hpp"

namespace warplab {

sim::HostLocator make_host_locator(const SimulatorBuild& build);

}  // namespace warplab
