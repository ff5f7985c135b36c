#include "explain/views.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "simulator/checkers/findings.hpp"
#include "system/fault.hpp"

namespace warplab::explain {
namespace {

const sim::TracedLaunch* find_launch(const sim::Trace& trace, uint64_t number) {
  const auto found = std::find_if(trace.launches.begin(), trace.launches.end(),
                                  [&](const auto& launch) { return launch.number == number; });
  return found == trace.launches.end() ? nullptr : &*found;
}

// Values move, but only within warps: one warp then tells the whole story.
bool warps_keep_to_themselves(const Rows& rows) {
  bool any = false;
  for (const Row& row : rows.list) {
    for (const Flow& flow : row.flows) {
      if (flow.from_thread / rows.warp_size != flow.to_thread / rows.warp_size) return false;
      any = true;
    }
  }
  return any;
}

View view_of_block(const sim::Trace& trace, const sim::TracedBlock& block) {
  return warps_keep_to_themselves(arrange(trace, block)) ? View::kWarp : View::kBlock;
}

std::optional<Viewpoint> at_first_fault(const TracedRun& run) {
  const sim::Trace& trace = run.trace;
  for (const ShownRace shown : shown_races(run)) {
    const std::vector<sim::TracedRace::Side>& sides = trace.races[shown.race].sides;
    const sim::TracedLaunch* launch = sides.empty() ? nullptr : find_launch(trace, sides[0].launch);
    if (launch == nullptr || !launch->blocks.contains(sides[0].block)) continue;
    const auto& [a, b] = std::pair(sides.front(), sides.back());
    const bool one_block = a.launch == b.launch && a.block == b.block;
    const bool one_warp =
        sides.size() == 2 && a.thread / trace.warp_size == b.thread / trace.warp_size;
    return Viewpoint{!one_block ? View::kLaunches
                     : one_warp ? View::kWarp
                                : View::kBlock,
                     launch, a.block, a.thread};
  }
  for (const sim::TracedLaunch& launch : trace.launches) {
    for (const auto& [index, block] : launch.blocks) {
      if (block.at_fault) return Viewpoint{View::kBlock, &launch, index};
    }
  }
  return std::nullopt;
}

Viewpoint at_block(const sim::Trace& trace, uint64_t number, uint64_t block) {
  const sim::TracedLaunch* launch = find_launch(trace, number);
  if (launch == nullptr) {
    throw Fault(fmt::format("there is no launch {}: they count from 1, and the run made {}", number,
                            trace.launch_count));
  }
  if (block >= launch->grid_size) {
    throw Fault(fmt::format("there is no block {}: they count from 0, and launch {} has {}", block,
                            number, counted(launch->grid_size, "block")));
  }
  if (!launch->blocks.contains(block))
    throw Fault(fmt::format("the run stopped before block {} of launch {} began", block, number));
  return {view_of_block(trace, launch->blocks.at(block)), launch, block};
}

}  // namespace

std::vector<ShownRace> shown_races(const TracedRun& run) {
  std::vector<ShownRace> shown;
  for (uint32_t index = 0; index < run.findings.size(); ++index) {
    const std::optional<uint32_t> race = run.findings[index].witness;
    if (race && *race < run.trace.races.size()) shown.push_back({*race, index});
  }
  return shown;
}

std::string caption_of(const TracedRun& run, const ShownRace& shown) {
  return fmt::format("race {}: {}", shown.finding + 1, run.findings[shown.finding].message);
}

Viewpoint choose_viewpoint(const TracedRun& run, const Wish& wish) {
  const sim::Trace& trace = run.trace;
  if (trace.launches.empty() || trace.launches[0].blocks.empty()) return {};
  const bool names_block = wish.launch || wish.block || wish.thread;
  const std::optional<Viewpoint> fault = names_block ? std::nullopt : at_first_fault(run);
  Viewpoint point =
      fault ? *fault : at_block(trace, wish.launch.value_or(1), wish.block.value_or(0));
  if (!names_block && !fault && trace.launch_count > 1) point.view = View::kLaunches;
  if (wish.thread) {
    if (*wish.thread >= point.launch->block_size) {
      throw Fault(fmt::format("there is no thread {}: they count from 0, and the block has {}",
                              *wish.thread, point.launch->block_size));
    }
    point.thread = static_cast<uint32_t>(*wish.thread);
    point.view = View::kWarp;
  }
  point.view = wish.view.value_or(point.view);
  return point;
}

}  // namespace warplab::explain
