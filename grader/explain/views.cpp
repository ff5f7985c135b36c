#include "explain/views.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/fault.hpp"
#include "base/text.hpp"

namespace warplab::explain {
namespace {

const sim::TracedLaunch* find_launch(const sim::Trace& trace, uint64_t number) {
  const auto found = std::find_if(trace.launches.begin(), trace.launches.end(),
                                  [&](const auto& launch) { return launch.number == number; });
  return found == trace.launches.end() ? nullptr : &*found;
}

// Whether values move between threads, but only within warps. The view of one warp is then enough.
bool flows_stay_within_warps(const Rows& rows) {
  bool any = false;
  for (const Row& row : rows.list) {
    for (const Flow& flow : row.flows) {
      if (flow.from_thread / rows.warp_size != flow.to_thread / rows.warp_size) return false;
      any = true;
    }
  }
  return any;
}

// The row whose accesses take the most passes beyond those needed, or else the first that reads
// shared memory.
std::optional<uint32_t> row_of_worst_access(const Rows& rows) {
  std::optional<uint32_t> worst;
  uint32_t most = 0;
  for (uint32_t row = 0; row < rows.list.size(); ++row) {
    for (const sim::TracedOperation* operation : rows.list[row].operations) {
      const auto [needed, fewest] = operation->passes;
      const bool reads = operation->action == sim::TracedOperation::kRead;
      const uint32_t weight = needed == 0 ? 0 : 2 * (needed - fewest) + (reads ? 2 : 1);
      if (weight > most) worst = row;
      most = std::max(most, weight);
    }
  }
  return worst;
}

// Chooses the view for a block. In a two-dimensional block, curves between threads would be
// unreadable, so it gets the view of memory.
Viewpoint within_block(const sim::Trace& trace, const sim::TracedLaunch& launch, uint64_t block) {
  const Rows rows = arrange_rows(trace, launch.blocks.at(block));
  if (launch.block.y > 1) return {View::kMemory, &launch, block, 0, row_of_worst_access(rows)};
  return {flows_stay_within_warps(rows) ? View::kWarp : View::kBlock, &launch, block};
}

View view_of_fault(const TracedRun& run, const ShownFault& shown) {
  const std::vector<sim::TracedFault::Side>& sides = run.trace.faults[shown.fault].sides;
  const auto warp_of = [&](const sim::TracedFault::Side& side) {
    return std::tuple(side.launch, side.block, side.thread / run.trace.warp_size);
  };
  const Kind kind = run.findings[shown.finding].kind;
  const bool in_one_warp = kind != Kind::kBarrierDivergence && kind != Kind::kDeadlock &&
                           warp_of(sides.front()) == warp_of(sides.back());
  return in_one_warp ? View::kWarp : View::kBlock;
}

// Returns a viewpoint for each mark of the fault. Those at the finding's first line come first.
std::vector<Viewpoint> at_marks(const TracedRun& run, const ShownFault& shown) {
  std::vector<Viewpoint> points;
  const std::vector<SourceLine>& sites = run.findings[shown.finding].sites;
  const auto is_own = [&](const sim::Highlight& highlight) {
    return highlight.fault == shown.fault;
  };
  for (const sim::TracedLaunch& launch : run.trace.launches) {
    for (const auto& [index, block] : launch.blocks) {
      if (std::ranges::none_of(block.highlights, is_own)) continue;
      const Rows rows = arrange_rows(run.trace, block);
      for (uint32_t row = 0; row < rows.list.size(); ++row) {
        for (const sim::Highlight& highlight : rows.list[row].highlights) {
          if (!is_own(highlight)) continue;
          const bool leads = !sites.empty() && run.trace.places[highlight.place] == sites[0];
          points.insert(leads ? points.begin() : points.end(),
                        {view_of_fault(run, shown), &launch, index, highlight.thread, row});
        }
      }
    }
  }
  return points;
}

Viewpoint at_line(const sim::Trace& trace, const SourceLine& line) {
  for (const sim::TracedLaunch& launch : trace.launches) {
    for (const auto& [index, block] : launch.blocks) {
      const Rows rows = arrange_rows(trace, block);
      for (uint32_t row = 0; row < rows.list.size(); ++row) {
        if (trace.places[rows.list[row].place] != line) continue;
        uint32_t thread = 0;
        while (!rows.list[row].threads[thread]) ++thread;
        return {launch.block.y > 1 ? View::kMemory : View::kBlock, &launch, index, thread, row};
      }
    }
  }
  const auto called_there = std::ranges::find_if(trace.launches, [&](const auto& launch) {
    return std::ranges::count(launch.sites, line) != 0;
  });
  return {.launch = called_there == trace.launches.end() ? nullptr : &*called_there};
}

std::optional<Viewpoint> at_first_fault(const TracedRun& run) {
  for (uint32_t index = 0; index < run.findings.size(); ++index) {
    const Finding& finding = run.findings[index];
    if (finding.severity != Severity::kError && !finding.cited_steps) continue;
    const std::vector<Viewpoint> points = viewpoints_of(run, index);
    if (!points.empty()) return points[0];
  }
  return std::nullopt;
}

Viewpoint at_block(const sim::Trace& trace, uint64_t number, uint64_t block) {
  const sim::TracedLaunch* launch = find_launch(trace, number);
  if (launch == nullptr) {
    throw Fault(fmt::format("there is no launch {}: they count from 1, and the run made {}", number,
                            trace.launch_count));
  }
  if (block >= launch->grid_size()) {
    throw Fault(fmt::format("there is no block {}: they count from 0, and launch {} has {}", block,
                            number, counted(launch->grid_size(), "block")));
  }
  if (!launch->blocks.contains(block))
    throw Fault(fmt::format("the run stopped before block {} of launch {} began", block, number));
  return within_block(trace, *launch, block);
}

}  // namespace

std::vector<ShownFault> shown_faults(const TracedRun& run) {
  std::vector<ShownFault> shown;
  for (uint32_t index = 0; index < run.findings.size(); ++index) {
    const std::optional<uint32_t> fault = run.findings[index].cited_steps;
    if (fault && *fault < run.trace.faults.size()) shown.push_back({*fault, index});
  }
  return shown;
}

std::string caption_of(const TracedRun& run, const ShownFault& shown) {
  const Finding& finding = run.findings[shown.finding];
  return fmt::format("{} {}: {}", finding.is_race() ? "race" : name_of(finding.severity),
                     shown.finding + 1, finding.message);
}

std::vector<Viewpoint> viewpoints_of(const TracedRun& run, uint32_t finding) {
  std::vector<Viewpoint> points;
  for (const ShownFault shown : shown_faults(run)) {
    if (shown.finding == finding) points = at_marks(run, shown);
  }
  const std::vector<SourceLine>& sites = run.findings[finding].sites;
  if (points.empty() && !sites.empty()) points.push_back(at_line(run.trace, sites[0]));
  if (!points.empty()) points[0].finding = finding;
  return points;
}

Viewpoint choose_viewpoint(const TracedRun& run, const ViewRequest& request) {
  const sim::Trace& trace = run.trace;
  const bool names_block = request.launch || request.block || request.thread;
  const std::optional<Viewpoint> fault = names_block ? std::nullopt : at_first_fault(run);
  if (trace.launches.empty() || trace.launches[0].blocks.empty())
    return fault.value_or(Viewpoint{});
  const bool has_block = fault && (fault->row || !request.view);
  Viewpoint point =
      has_block ? *fault : at_block(trace, request.launch.value_or(1), request.block.value_or(0));
  if (!names_block && !fault && trace.launch_count > 1) point.view = View::kLaunches;
  if (request.thread) {
    if (*request.thread >= point.launch->block_size()) {
      throw Fault(fmt::format("there is no thread {}: they count from 0, and the block has {}",
                              *request.thread, point.launch->block_size()));
    }
    point.thread = static_cast<uint32_t>(*request.thread);
    point.view = View::kWarp;
  }
  point.view = request.view.value_or(point.view);
  return point;
}

Viewpoint for_page(const TracedRun& run, Viewpoint point, const ViewRequest& request) {
  if (!point.finding || request.view) return point;
  const Finding& finding = run.findings[*point.finding];
  if (!finding.cited_steps || *finding.cited_steps >= run.trace.faults.size() ||
      run.trace.faults[*finding.cited_steps].steps.empty())
    return point;
  const bool is_of_absent_threads = finding.kind == Kind::kBarrierDivergence ||
                                    finding.kind == Kind::kWarpMask ||
                                    finding.kind == Kind::kDeadlock;
  const bool is_recorded =
      point.row &&
      arrange_rows(run.trace, point.launch->blocks.at(point.block)).list[*point.row].kind !=
          sim::TracedStep::kUnrecorded;
  if (!is_of_absent_threads || !is_recorded) point.view = View::kFault;
  return point;
}

}  // namespace warplab::explain
