// Replays recorded blocks on one multiprocessor. Its warps take turns at its units, wait for their
// results and meet at barriers, and a new block starts whenever there is room for one.
#pragma once

#include "simulator/cost/memory_system.hpp"
#include "simulator/cost/phases.hpp"

namespace warplab::sim {

// A block's part in a look-back, in cycles, if it finds what it needs at once.
struct Handover {
  double before;   // from its start, or its ticket, to its first poll
  double round;    // of the loop that polls
  double publish;  // from its end until other blocks can see the result
};

struct Replay {
  double cycles = 0;
  // The cycles by which one more block would lengthen a long launch.
  double cycles_for_a_block = 0;
  double bytes_read = 0;  // see MemorySystem
  double bytes_written = 0;
  std::vector<LineTime> lines;
  std::vector<Handover> handovers;

  LineTime total() const {
    LineTime sum;
    for (const LineTime& line : lines) {
      for (size_t unit = 0; unit < kUnits; ++unit) sum.busy[unit] += line.busy[unit];
      sum.conflicts += line.conflicts;
      sum.warp_cycles += line.warp_cycles;
    }
    return sum;
  }
};

struct Residence {
  uint64_t blocks;                // that fit at once
  uint64_t blocks_without_warps;  // if there were no limit on warps and their registers
  uint64_t warps;                 // that fit at once
};

// `phases` has those of each stretch of the launch.
Replay replay_blocks(const CardProfile& profile, const Surroundings& surroundings,
                     const LaunchRecording& launch, const std::vector<std::vector<Phase>>& phases,
                     const Residence& residence, std::span<const BlockRecording* const> blocks);

}  // namespace warplab::sim
