// What a run counted, for a lab's rules.
#pragma once

#include <functional>
#include <map>

#include "course/lab.hpp"
#include "simulator/device/device.hpp"

namespace warplab {

struct Count {
  uint64_t value = 0;
  size_t call = 0;  // of the run
  std::vector<SourceLine> sites = {};
  std::function<std::optional<SourceLine>()> host_site = {};  // takes a while to look up
};

using Counts = std::map<Counter, Count>;

// Replaces each count that this call's is larger than.
void raise_counts(Counts& counts, const sim::Usage& usage, size_t call, sim::Device& device);

// These add the counters that are taken from the shapes of a call's launches, and from their cost.
void add_launch_counts(Counts& counts, std::span<const sim::LaunchShape> launches, size_t call,
                       const sim::Device& device);
void add_model_counts(Counts& counts, const sim::Cost& cost, size_t call);

}  // namespace warplab
