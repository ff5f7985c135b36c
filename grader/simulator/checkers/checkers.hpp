// The checkers, one to a file. Each watches the execution and reports to `findings`.
#pragma once

#include "simulator/checkers/findings.hpp"
#include "simulator/exec/machine.hpp"
#include "simulator/exec/per_warp.hpp"
#include "simulator/exec/timeline.hpp"

namespace warplab::sim {

class GlobalTaints;
class SkipCounter;

// It passes over regions larger than `largest_region`.
void add_race_checker(Observers& observers, Findings& findings, const Timeline& timeline,
                      MemoryAccount& account, uint64_t largest_region);
void add_barrier_checker(Observers& observers, Findings& findings, SkipCounter& skip_counter);
void add_warp_mask_checker(Observers& observers, Findings& findings, SkipCounter& skip_counter);

// It adds a part of itself to `of_unchecked`, so that what unchecked blocks write counts as set.
void add_unset_checker(Observers& observers, Observers& of_unchecked, Findings& findings,
                       GlobalTaints& global);
// Warns when memory that was never written is copied to the host.
void add_unset_copy_checker(Observers& observers, Findings& findings, GlobalTaints& global);

// These two only explain what the executor refuses to do, so every block has them. The second says
// why a run ended early: a deadlock, the instruction limit, an assert, something unsupported.
void add_bounds_checker(Observers& observers, Findings& findings);
void add_stop_checker(Observers& observers, Findings& findings);

// The part that all checkers share.
class Checker : public Observer {
 public:
  explicit Checker(Findings& findings) : findings_(findings) {}

 protected:
  Findings& findings() const { return findings_; }
  static std::string thread_at(const Warp& warp, int lane) {
    return thread_name(*warp.block->launch, warp.thread_of(lane));
  }
  std::string where(const Block& block) const {
    return findings_.in_block(*block.launch, block.index);
  }

 private:
  Findings& findings_;
};

}  // namespace warplab::sim
