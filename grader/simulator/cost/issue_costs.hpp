// What the instructions of a function are likely to become once ptxas has compiled them.
#pragma once

#include "simulator/cost/profile.hpp"
#include "simulator/ir/function.hpp"

namespace warplab::sim {

struct IssueCost {
  float slots = 0;      // machine instructions
  float latency = 0;    // cycles until the result, for all but accesses to memory
  bool counts = false;  // as a warp instruction: copies and the simulator's own markers do not
  // A predicated access takes the load/store unit even if no lane wants it, so its branch pays.
  float predicated_accesses = 0;  // of a branch; an access among those has -1
  uint32_t alignment = 1;         // of an access: ptxas knows its address modulo this many bytes
  bool is_straight_loop = false;  // the head or the closing branch of a loop with no other branch
  bool is_unrolled = false;       // likewise of such a loop that ptxas unrolls further
};

// One for each instruction.
std::vector<IssueCost> issue_costs(const Function& function, const CardProfile& profile);

}  // namespace warplab::sim
