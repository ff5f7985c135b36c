// What the threads of a run did: the counts that a lab's rules put bounds on.
#pragma once

#include "simulator/exec/observers.hpp"

namespace warplab::sim {

// A count, and how much each site added to it.
struct SiteCounts {
  uint64_t total = 0;
  std::vector<std::pair<Site, uint64_t>> sites = {};

  void add(Site site, uint64_t count);
  void add(const SiteCounts& other);
  void clear();
  void keep_larger(const SiteCounts& other) {
    if (other.total > total) *this = other;
  }

  // The few sites that made most of the count, the largest first.
  std::vector<Site> main_sites() const;
};

// Each is the largest that was seen. None depends on the schedule, unless the kernel spins.
struct Usage {
  SiteCounts atomics;   // by threads, in one launch
  SiteCounts shuffles;  // likewise; votes, matches and reductions too
  SiteCounts global_atomics_per_block;
  SiteCounts block_barriers_per_thread;
  SiteCounts bytes_to_host;     // by all copies, and all stores to memory that the host shares
  SiteCounts loads_per_thread;  // from shared and global memory
  // The intervals between a warp's synchronisations in which it stores to shared memory.
  SiteCounts warp_steps_per_block;
};

// The last two counts are too slow to take in every block, and come from the watched ones. Those
// include the block that takes each branch most often.
void add_usage_counters(Observers& watched, Observers& unwatched, Usage& usage);

}  // namespace warplab::sim
