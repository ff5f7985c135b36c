// What the threads of a run did, as written: the counts that a lab's rules put bounds on.
#pragma once

#include "simulator/exec/observers.hpp"

namespace warplab::sim {

// The largest count seen, and the site that contributed to it last.
struct Peak {
  uint64_t value = 0;
  Site site = kNowhere;

  void note(uint64_t count, Site where) {
    if (count > value) *this = {count, where};
  }
};

// None of these depends on the schedule, unless the kernel spins.
struct Usage {
  Peak atomics;   // by threads, in one launch
  Peak shuffles;  // likewise; votes, matches and reductions too
  Peak global_atomics_per_block;
  Peak block_barriers_per_thread;
  Peak loads_per_thread;  // from shared and global memory
  // The intervals between a warp's synchronisations in which it stores to shared memory.
  Peak warp_steps_per_block;
  Peak bytes_to_host;  // by copies, and by stores to memory that the host shares
};

void add_usage_counter(Observers& observers, Usage& usage);

}  // namespace warplab::sim
