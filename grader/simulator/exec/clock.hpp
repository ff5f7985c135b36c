// The clock that device code reads. It advances with the count of instructions, and speeds up
// exponentially for a warp that keeps reading it in a loop. So a timed wait of several seconds
// takes a few hundred iterations, and overshoots by at most an eighth.
#pragma once

#include "simulator/exec/machine.hpp"

namespace warplab::sim {

inline uint64_t read_clock(const Step& step, Site site) {
  constexpr uint64_t kTicksPerInstruction = 8;
  constexpr uint32_t kReadsBeforeSkipping = 64;
  constexpr uint64_t kMaxSkippedTicks = 1 << 28;  // far below the period of a 32-bit clock
  constexpr uint32_t kMaxFailedWaits = 1024;      // by then, minutes have passed

  // cuda::barrier watches the clock while it waits, even with no time limit. Stopping the clock
  // lets that loop be proven to spin.
  ClockReads& watch = step.warp.clock;
  if (step.warp.failed_waits > kMaxFailedWaits && watch.repeats > kMaxFailedWaits / 2)
    return watch.last_reading;

  Machine& machine = step.machine;
  const auto now = [&] {
    return machine.instructions * kTicksPerInstruction + machine.skipped_ticks;
  };
  if (site != watch.last_sites[0] && site != watch.last_sites[1]) {
    watch.repeats = 0;
    watch.since = now();
  } else if (++watch.repeats > kReadsBeforeSkipping) {
    machine.skipped_ticks += std::min((now() - watch.since) / 8, kMaxSkippedTicks);
  }
  watch.last_sites = {site, watch.last_sites[0]};
  ++machine.global_version;  // a loop that watches the clock is not stuck
  return watch.last_reading = now();
}

}  // namespace warplab::sim
