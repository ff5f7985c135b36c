#include "simulator/checkers/skip_counter.hpp"

#include <algorithm>

namespace warplab::sim {
namespace {

// Whether the edge goes around the waiting instruction, or around a call that led to it.
bool goes_around(const CallFrame& frame, const SkippedWaits& edge, const Path& waiting) {
  uint32_t pc = waiting.pc;
  for (const CallFrame* chain = waiting.frame; chain != nullptr; chain = chain->caller) {
    if (chain == &frame) return std::binary_search(edge.skipped.begin(), edge.skipped.end(), pc);
    pc = chain->call_pc;
  }
  return false;
}

}  // namespace

void SkipCounter::on_block_start(Block& block) {
  for (std::vector<Entry>& entries : entries_.start(block)) entries.clear();
  dirty_.resize(std::max<size_t>(dirty_.size(), block.slot + 1));
  dirty_[block.slot] = false;
}

void SkipCounter::on_branch(const Step& step, const Instruction& branch, Mask taken) {
  const std::array<SkippedWaits, 2>& edges =
      step.frame->function->skipped_waits[branch.skipped_waits];
  count_skip(step, branch, edges[0], taken);
  count_skip(step, branch, edges[1], step.mask & ~taken);
}

void SkipCounter::count_skip(const Step& step, const Instruction& branch, const SkippedWaits& edge,
                             Mask lanes) {
  if (lanes == 0 || edge.skipped.empty()) return;
  dirty_[step.warp.block->slot] = true;

  // The entries of one edge have disjoint lanes, so an edge has at most one entry for each lane.
  std::vector<Entry>& entries = entries_[step.warp];
  for (size_t i = 0, known = entries.size(); i < known && lanes != 0; ++i) {
    Entry& entry = entries[i];
    if (entry.edge != &edge || entry.frame != step.frame || (entry.lanes & lanes) == 0) continue;
    Entry others = entry;
    others.lanes &= ~lanes;
    entry.lanes &= lanes;
    lanes &= ~entry.lanes;
    ++entry.count;
    if (others.lanes != 0) entries.push_back(others);
  }
  if (lanes != 0) entries.push_back({step.frame, &edge, step.frame->site_of(branch), lanes, 1});
  step.machine.instructions += entries.size() / 64;  // so the instruction limit bounds this too
}

SkipCounts SkipCounter::around(const Path& waiting, const Warp& warp) const {
  SkipCounts skips;
  skips.last_branch.fill(kNowhere);
  for (const Entry& entry : entries_[warp]) {
    if (!goes_around(*entry.frame, *entry.edge, waiting)) continue;
    const bool only_returns = entry.edge->only_returns && entry.frame->ends_kernel;
    for (const int lane : LanesOf(entry.lanes)) {
      if (!only_returns) skips.counts[lane] += entry.count;
      // Prefer to blame a divergent branch over one that the whole warp took.
      if (skips.last_branch[lane] == kNowhere || entry.lanes != warp.lanes)
        skips.last_branch[lane] = entry.branch;
    }
  }
  return skips;
}

std::optional<uint64_t> SkipCounter::common_count(const Path& waiting, const Warp& warp) const {
  uint64_t count = 0;
  for (const Entry& entry : entries_[warp]) {
    if (!goes_around(*entry.frame, *entry.edge, waiting)) continue;
    if (entry.lanes != warp.lanes || entry.edge->only_returns) return std::nullopt;
    count += entry.count;
  }
  return count;
}

bool SkipCounter::take_dirty(const Block& block) {
  const bool dirty = dirty_[block.slot];
  dirty_[block.slot] = false;
  return dirty;
}

}  // namespace warplab::sim
