// Storage in which an observer keeps its own state for each warp of each resident block.
#pragma once

#include "simulator/exec/warp.hpp"

namespace warplab::sim {

template <typename State>
class PerWarp {
 public:
  // Returns the states of a block that is starting. They still hold what the previous block in its
  // slot left, so the caller must reset them.
  std::vector<State>& start(const Block& block) {
    if (slots_.size() <= block.slot) slots_.resize(block.slot + 1);
    slots_[block.slot].resize(block.warps.size());
    return slots_[block.slot];
  }
  State& operator[](const Warp& warp) { return slots_[warp.block->slot][warp.index]; }
  const State& operator[](const Warp& warp) const { return slots_[warp.block->slot][warp.index]; }
  void clear() { slots_.clear(); }

 private:
  std::vector<std::vector<State>> slots_;
};

}  // namespace warplab::sim
