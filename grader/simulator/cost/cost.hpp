// What a run costs: counters by launch and by source line, and the time that a card would take.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/finding.hpp"

namespace warplab::sim {

// By name, as in the JSON: "warp_instructions", "global_load_sectors", "bank_conflicts" and so on.
using Counters = std::map<std::string, uint64_t>;

// What a launch's time mostly goes on.
struct Bottleneck {
  std::string what;  // to follow "limited by": "memory bandwidth"
  SourceLine line;
};

struct LaunchCost {
  std::string kernel;
  Counters counters;  // scaled to the whole grid, if sampled
  std::map<SourceLine, Counters> lines;
  double modelled_seconds = 0;
  Bottleneck bottleneck;
  std::map<std::string, double> term_seconds;  // what each resource alone would take

  double bytes_moved = 0;  // in the harness's buffers; scaled like the counters
};

struct Cost {
  std::vector<LaunchCost> launches;
  // Of the launches, copies and fills, as two events around them would measure it.
  double modelled_seconds = 0;
  double bytes_moved = 0;  // by all of those, in the harness's buffers
};

}  // namespace warplab::sim
