// Arranges a block's steps as the rows of a picture. What several warps did at the same point of
// the code goes in one row, although no card promises that they do it at the same time.
#pragma once

#include <array>
#include <bitset>

#include "simulator/trace/trace.hpp"

namespace warplab::explain {

constexpr uint32_t kNoRow = UINT32_MAX;
using Threads = std::bitset<sim::kMaxThreadsPerBlock>;

// A value on its way to a thread, through shared memory or a shuffle.
struct Flow {
  uint32_t from_row = 0;
  uint32_t from_thread = 0;
  uint32_t to_thread = 0;
  bool is_wasted = false;  // shuffled to a thread that neither stores nor passes on anything later

  bool operator==(const Flow&) const = default;
};

struct Row {
  sim::TracedStep::Kind kind = sim::TracedStep::kWork;
  uint32_t place = 0;
  Threads threads = {};
  std::vector<const sim::TracedOperation*> operations = {};
  Threads absent = {};  // the threads that a barrier or a warp's mask waits for in vain
  std::vector<sim::Highlight> highlights = {};
  std::vector<Flow> flows = {};  // into this row
  uint64_t rounds = 1;           // more than 1 if a long loop is folded into it
  bool follows_gap = false;      // rows before it are left out
  bool is_broken = false;        // it has absent threads, and a finding is about them

  bool is_barrier() const {
    return kind == sim::TracedStep::kBlockBarrier || kind == sim::TracedStep::kWarpBarrier;
  }
};

// The rows hold pointers into the TracedBlock, which must outlive them.
struct Rows {
  std::vector<Row> list;
  std::vector<std::vector<uint32_t>> row_of_step;  // by warp, then by step; or kNoRow
  int warp_size = 32;
  bool cut_short = false;

  // Returns the row in which the value that the touch reads was written, or kNoRow.
  uint32_t origin_of(const sim::ThreadEffect& effect) const {
    if (effect.from_step == sim::kNoStep) return kNoRow;
    return row_of_step[effect.from_thread / warp_size][effect.from_step];
  }
};

Rows arrange_rows(const sim::Trace& trace, const sim::TracedBlock& block);

}  // namespace warplab::explain
