// The checkers. Each is an Observer that watches the execution and reports to `findings`, and each
// has a file named after it.
#pragma once

#include "simulator/checkers/findings.hpp"
#include "simulator/exec/machine.hpp"
#include "simulator/exec/per_warp.hpp"
#include "simulator/exec/timeline.hpp"

namespace warplab::sim {

class GlobalTaints;
class SkipCounter;

// For `shadowed_bytes`, see Limits.
void add_race_checker(Observers& observers, Findings& findings, const Timeline& timeline,
                      MemoryAccount& account, uint64_t shadowed_bytes);
void add_barrier_checker(Observers& observers, Findings& findings, SkipCounter& skip_counter);
void add_warp_mask_checker(Observers& observers, Findings& findings, SkipCounter& skip_counter);

// Finds uses of uninitialised values.
void add_unset_checker(Observers& observers, Findings& findings, GlobalTaints& global);
// Warns when memory that was never written is copied to the host.
void add_unset_copy_checker(Observers& observers, Findings& findings, GlobalTaints& global);

// These two only explain what the executor refuses to do, so they watch even unchecked blocks. The
// first explains bad addresses. The second explains why a run ended early: a deadlock, the
// instruction limit, a failed assertion or an unsupported feature.
void add_bounds_checker(Observers& observers, Findings& findings);
void add_stop_checker(Observers& observers, Findings& findings);

// A base class with the helpers that checkers use to write findings.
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
