// Runs launches of optimised code, whole or by sample, and works out what they cost.
#pragma once

#include <memory>

#include "simulator/cost/cost.hpp"
#include "simulator/cost/profile.hpp"
#include "simulator/exec/scheduler.hpp"

namespace warplab::sim {

enum class Sampling : uint8_t {
  kWhole,     // every block, so the counters and the results are exact
  kThorough,  // a large sample, for a second opinion
  kQuick,
};

class CostMeter {
 public:
  CostMeter(const CardProfile& profile, const CallTree& calls, Sampling sampling);
  ~CostMeter();

  // Adds the meter to `observers`, which must see all copies and fills, and every launch that is
  // passed to `run`.
  void add_to(Observers& observers);

  BlockOrder order_for(const Launch& launch) const;

  // Has the scheduler run as many blocks as it needs, and adds the launch to `cost`.
  void run(Machine& machine, Scheduler& scheduler);

  // The host waits for the card, which then has nothing to do until the host's next call.
  void add_wait();
  void add_free(const Region& region, const DeviceMemory& memory);

  const Cost& cost() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace warplab::sim
