// Works out what launches of optimised code cost, from all their blocks or from a sample.
#pragma once

#include <memory>

#include "simulator/cost/cost.hpp"
#include "simulator/cost/profile.hpp"
#include "simulator/exec/observers.hpp"

namespace warplab::sim {

class CostMeter {
 public:
  CostMeter(const CardProfile& profile, const CallTree& calls, bool takes_samples);
  ~CostMeter();

  void keep_workload();  // in `cost`

  // Adds the meter to `observers`, which must see the blocks to be timed.
  void add_to(Observers& observers);

  // Each block of a launch must be counted by one of these, once it has ended. Blocks with the same
  // `path` form a group, in which the timed ones stand for the others, in proportion to `work`.
  // `stands_for` is more than 1 where other blocks are not run at all.
  void count_block(uint64_t path, uint64_t work);
  void count_timed_block(uint64_t path, uint64_t work, double stands_for);
  void count_timed_blocks(double stands_for);  // all that have ended since the last call

  // Adds the launch to `cost`.
  void finish_launch(const Launch& launch);

  void add_transfer(const Transfer& transfer);

  // The host waits for the card, which then has nothing to do until the host's next call.
  void add_wait();
  void add_free(const Region& region, const DeviceMemory& memory);

  const Cost& cost() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warplab::sim
