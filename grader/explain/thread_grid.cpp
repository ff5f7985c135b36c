#include "explain/thread_grid.hpp"

#include <algorithm>

namespace warplab::explain {
namespace {

constexpr double kGridHeadHeight = 36;

double pitch_for(uint32_t threads, uint32_t warp_size, bool on_page) {
  const uint32_t usual_width = on_page ? 540 : 800;
  if (threads <= 32 && !on_page) return 24;
  if (threads <= warp_size) return 18;
  return std::max(usual_width / threads, threads <= (on_page ? 256 : 512) ? 2U : 1U);
}

// The room above a row, for what flows into it.
double room_for(const Row& row, const ThreadGrid& grid) {
  double furthest = -1;
  for (const Flow& flow : row.flows) {
    if (grid.span.holds(flow.to_thread))
      furthest =
          std::max(furthest, std::abs(grid.x_of(flow.from_thread) - grid.x_of(flow.to_thread)));
  }
  const double for_flows = furthest < 0 ? 0 : furthest < 130 ? 8 : furthest < 500 ? 24 : 60;
  return std::max(for_flows, row.highlights.empty() ? 0.0 : 30.0) + (row.follows_gap ? 30 : 0);
}

}  // namespace

double ThreadGrid::x_of(uint32_t thread) const {
  constexpr double kBeyond = 8;
  if (!span.holds(thread)) return thread < span.first ? left - kBeyond : right() + kBeyond;
  const uint32_t lane = thread - span.first;
  const uint32_t warp = lane / warp_size;
  return left + pitch * (lane + 0.5) + gap * warp;
}

double ThreadGrid::radius() const {
  if (shows_values()) return std::max(pitch / 2 - 3, 7.0);
  // At a pitch below 8, shapes are drawn only for threads that lie far apart, so they may be wider.
  return pitch < 8 ? 3 : pitch / 2 - 2;
}

std::vector<ThreadSpan> ThreadGrid::warps() const {
  std::vector<ThreadSpan> warps;
  for (uint32_t first = span.first; first < span.end(); first += warp_size)
    warps.push_back({first, std::min(warp_size, span.end() - first)});
  return warps;
}

std::vector<ThreadSpan> ThreadGrid::runs_of(const Threads& threads) const {
  std::vector<ThreadSpan> runs;
  for (uint32_t thread = span.first; thread < span.end(); ++thread) {
    if (!threads[thread]) continue;
    if (runs.empty() || runs.back().end() != thread || thread % warp_size == 0)
      runs.push_back({thread, 0});
    ++runs.back().count;
  }
  return runs;
}

std::string ThreadGrid::line_over(ThreadSpan run, double y) const {
  const double start = x_of(run.first) - pitch / 2;
  return line({start, y}, {start + pitch * run.count, y});
}

ThreadGrid lay_out(const Rows& rows, ThreadSpan span, double left, bool on_page) {
  const auto warp_size = static_cast<uint32_t>(rows.warp_size);
  ThreadGrid grid{span, warp_size, left, pitch_for(span.count, warp_size, on_page),
                  span.count > (on_page ? 256 : 512) ? 5.0 : 8.0};
  double y = kGridHeadHeight;
  for (const Row& row : rows.list) {
    const double height = row.is_barrier() ? 12 : 34;
    y += room_for(row, grid);
    grid.ys.push_back(y + height / 2);
    y += height;
  }
  grid.bottom = y + 6;
  return grid;
}

}  // namespace warplab::explain
