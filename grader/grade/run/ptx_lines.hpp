// Finds the optimised PTX that each line of a student's code became.
#pragma once

#include <map>

#include "simulator/cost/cost.hpp"
#include "toolchain/builder.hpp"

namespace warplab {

// It covers the kernels of `launches`. Code from a library goes with the student's last line
// before it, as it does in the counters.
std::map<SourceLine, std::string> ptx_by_line(const SimulatorBuild& build,
                                              const std::vector<sim::LaunchCost>& launches);

}  // namespace warplab
