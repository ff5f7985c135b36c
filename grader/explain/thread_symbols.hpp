// Draws the symbols that show what each thread does in a row, and the legend for them.
#pragma once

#include <set>

#include "explain/thread_grid.hpp"

namespace warplab::explain {

// A figure collects the symbols that it uses, so that its legend lists only those.
enum class Symbol : uint8_t {
  kWrite,
  kRead,
  kReadRun,
  kCollective,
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

// Shades each warp that has a working lane, since one lane keeps it as busy as all of them.
std::string draw_busy_warps(const Row& row, const ThreadGrid& grid, double y);

std::string draw_symbols(const sim::Trace& trace, const Row& row, const ThreadGrid& grid, double y,
                         Symbols& symbols);

std::vector<LegendEntry> legend_of(const Symbols& symbols);

}  // namespace warplab::explain
