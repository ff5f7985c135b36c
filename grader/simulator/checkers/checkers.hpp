// The checkers, one to a file. Each watches the execution and reports to `findings`.
#pragma once

#include <memory>

#include "simulator/checkers/findings.hpp"
#include "simulator/exec/machine.hpp"
#include "simulator/exec/per_warp.hpp"
#include "simulator/exec/timeline.hpp"

namespace warplab::sim {

class SkipCounter;

std::unique_ptr<Observer> make_race_checker(Findings& findings, const Timeline& timeline,
                                            MemoryAccount& account);
std::unique_ptr<Observer> make_barrier_checker(Findings& findings, SkipCounter& skip_counter);
std::unique_ptr<Observer> make_warp_mask_checker(Findings& findings, SkipCounter& skip_counter);
std::unique_ptr<Observer> make_unset_checker(Findings& findings);
std::unique_ptr<Observer> make_bounds_checker(Findings& findings);

// Says why a run ended early: a deadlock, the instruction limit, an assert, something unsupported.
std::unique_ptr<Observer> make_stop_checker(Findings& findings);

// The part that all checkers share.
class Checker : public Observer {
 public:
  explicit Checker(Findings& findings) : findings_(findings) {}
  void on_launch(const Launch& launch) override { launch_ = &launch; }

 protected:
  Findings& findings() const { return findings_; }
  const Launch& launch() const { return *launch_; }
  std::string thread_at(const Warp& warp, int lane) const {
    return thread_name(*launch_, warp.thread_of(lane));
  }
  std::string where(const Block& block) const { return findings_.in_block(*launch_, block.index); }

 private:
  Findings& findings_;
  const Launch* launch_ = nullptr;
};

}  // namespace warplab::sim
