// Draws what each thread does in a row.
#pragma once

#include <set>

#include "explain/thread_grid.hpp"

namespace warplab::explain {

// What a figure holds, so that its legend says no more than it needs to.
enum class Symbol : uint8_t {
  kWrite,
  kRead,
  kReadRun,
  kExchange,
  kCompute,
  kFault,
  kIdle,
  kBusy,
  kSharedFlow,
  kShuffleFlow,
  kWastedFlow,
  kGlobal,
  kBlockBarrier,
  kWarpBarrier,
  kBrokenWait,
  kRace,
};
using Symbols = std::set<Symbol>;

// A warp takes as long for one working lane as for all of them.
std::string draw_busy_warps(const Row& row, const ThreadGrid& grid, double y);

std::string draw_marks(const sim::Trace& trace, const Row& row, const ThreadGrid& grid, double y,
                       Symbols& symbols);

std::vector<LegendEntry> legend_of(const Symbols& symbols);

}  // namespace warplab::explain
