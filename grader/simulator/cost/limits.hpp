// What limits a launch: how many of its blocks fit on a multiprocessor, and what they wait for.
#pragma once

#include "simulator/cost/multiprocessor.hpp"

namespace warplab::sim {

Residence residence_of(const LaunchRecording& launch, const CardProfile& profile);

// All are for the whole launch, on its busiest multiprocessor.
struct LaunchCycles {
  double cycles;
  double replayed_share;  // of the work
  double memory_cycles;
  double polling_cycles;
};

// The result's time is only what the launch costs besides its cycles.
LaunchTime describe_limits(const LaunchRecording& launch, const CardProfile& profile,
                           const Replay& replay, const LaunchCycles& cycles);

}  // namespace warplab::sim
