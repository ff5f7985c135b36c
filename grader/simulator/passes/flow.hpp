// Control-flow analysis: post-dominators, control dependences and natural loops.
#pragma once

#include <set>

#include "simulator/passes/graph.hpp"

namespace warplab::sim {

using BlockSet = std::vector<bool>;

struct NaturalLoop {
  uint32_t head;
  BlockSet body;
};

struct FlowAnalysis {
  std::vector<std::vector<uint32_t>> predecessors;

  // Each block's immediate post-dominator: the first block that every path from it to the return
  // must pass. Paths that end in a trap are ignored, and a block that cannot return has kNowhere.
  std::vector<uint32_t> post_dominator;
  BlockSet can_return;

  // For each block, the blocks whose branches decide whether it runs.
  std::vector<std::vector<uint32_t>> control_dependences;

  std::set<std::pair<uint32_t, uint32_t>> back_edges;
  std::vector<NaturalLoop> loops;
  // Where several loops share a head, as in `do { while (busy); } while (!taken);`, `loops` has
  // their union, and this has the smallest of them.
  std::vector<NaturalLoop> inner_loops;
};

FlowAnalysis analyse_flow(const ControlFlowGraph& graph);

}  // namespace warplab::sim
