#include "grade/run/counts.hpp"

#include <algorithm>

namespace warplab {
namespace {

// Sums a counter over the launches, and cites the source line that adds most to it.
Count total_of(std::span<const sim::LaunchCost> launches, Counter counter, size_t call) {
  const std::string name(name_of(counter));
  Count count{.call = call};
  uint64_t most = 0;
  for (const sim::LaunchCost& launch : launches) {
    count.value += launch.counters.at(name);
    for (const auto& [line, counters] : launch.lines) {
      if (line.line == 0 || counters.at(name) <= most) continue;
      most = counters.at(name);
      count.sites = {line};
    }
  }
  return count;
}

}  // namespace

void raise_counts(Counts& counts, const sim::Usage& usage, size_t call, sim::Device& device) {
  const auto raise = [&](Counter counter, const sim::SiteCounts& seen) {
    Count& count = counts[counter];
    if (seen.total <= count.value) return;
    Finding cited;
    for (const sim::Site site : seen.main_sites()) device.findings().cite(cited, site);
    count = {seen.total, call, cited.sites};
  };
  raise(Counter::kAtomics, usage.atomics);
  raise(Counter::kGlobalAtomicsPerBlock, usage.global_atomics_per_block);
  raise(Counter::kShuffles, usage.shuffles);
  raise(Counter::kBlockBarriersPerThread, usage.block_barriers_per_thread);
  raise(Counter::kLoadsPerThread, usage.loads_per_thread);
  raise(Counter::kWarpStepsPerBlock, usage.warp_steps_per_block);
  raise(Counter::kBytesToHost, usage.bytes_to_host);
}

void add_launch_counts(Counts& counts, std::span<const sim::LaunchShape> launches, size_t call,
                       const sim::Device& device) {
  counts[Counter::kLaunches] = {launches.size(), call};
  counts[Counter::kMainLaunchBlocks] = counts[Counter::kMainLaunchBlockSize] = {0, call};
  if (launches.empty()) return;
  const sim::LaunchShape main = std::ranges::max(
      launches, {}, [](const sim::LaunchShape& any) { return any.blocks * any.block_size; });
  const auto site = [locate = device.setup().locate, main] { return locate.line_of(main.call); };
  counts[Counter::kMainLaunchBlocks] = {main.blocks, call, {}, site};
  counts[Counter::kMainLaunchBlockSize] = {main.block_size, call, {}, site};
}

void add_model_counts(Counts& counts, const sim::Cost& cost, size_t call) {
  for (const Counter counter : kModelCounters)
    counts[counter] = total_of(cost.launches, counter, call);
  // The rule's counter is of one launch.
  Count& atomics = counts[Counter::kAtomics];
  for (const sim::LaunchCost& launch : cost.launches) {
    const Count own = total_of({&launch, 1}, Counter::kAtomics, call);
    if (own.value > atomics.value) atomics = own;
  }
}

}  // namespace warplab
