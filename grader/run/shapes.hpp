// What a lab's host code launches at full size, learnt without running a kernel, and the sizes that
// would exercise that choice of grid.
#pragma once

#include "run/lab_session.hpp"

namespace warplab {

struct Shapes {
  bool known = false;  // false if the host code did not get through the call
  std::vector<Finding> findings;
  uint64_t launches = 0;
  uint64_t bytes_to_host = 0;

  // Of the launch with the most threads.
  uint64_t main_blocks = 0;
  uint64_t main_block_size = 0;
  std::vector<SourceLine> main_sites;

  uint64_t telling_size = 0;  // may be larger than the checkers can afford
};

Shapes probe_shapes(const Lab& lab, const SimulatorBuild& build, const Reference& reference,
                    int warp_size);

}  // namespace warplab
