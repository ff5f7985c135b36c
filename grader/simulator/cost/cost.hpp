// What a run costs: counters by launch and by source line, and the time that a card would take.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/finding.hpp"

namespace warplab::sim {

// By name, as in the JSON: "warp_instructions", "global_load_sectors", "bank_conflicts" and so on.
using Counters = std::map<std::string, uint64_t>;

// Returns the metric with which Nsight Compute counts the same on a card, or "" if it has none.
std::string_view nsight_name(std::string_view counter);

// What a launch's time mostly goes on.
struct Bottleneck {
  std::string what;  // to follow "limited by": "memory bandwidth"
  SourceLine line;
};

struct Occupancy {
  uint32_t registers = 0;  // of a thread, as estimated
  uint32_t blocks = 0;     // at once on the busiest multiprocessor
  double share = 0;        // of the warps that it could hold
  std::string limit;       // to follow "limited by": "registers"
};

struct LaunchTime {
  double modelled_seconds = 0;
  Bottleneck bottleneck;
  Occupancy occupancy;
  std::map<std::string, double> utilisation;  // the part of the time for which each unit is busy
  // The part of all warps' time that each line takes. A wait for a result counts for the line that
  // produces it.
  std::map<SourceLine, double> time_shares;
};

struct LaunchCost : LaunchTime {
  std::string kernel;
  Counters counters;  // scaled to the whole grid, if sampled
  std::map<SourceLine, Counters> lines;
  double bytes_moved = 0;  // in the harness's buffers; scaled like the counters
};

struct Workload;

struct Cost {
  std::vector<LaunchCost> launches;
  // Of the launches, copies and fills, as two events around them would measure it.
  double modelled_seconds = 0;
  double bytes_moved = 0;  // by all of those, in the harness's buffers
  // If asked for: enough to work the time out again for another profile.
  std::shared_ptr<const Workload> workload;
};

}  // namespace warplab::sim
