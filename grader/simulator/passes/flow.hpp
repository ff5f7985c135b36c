// The shape of a function's control flow.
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

  // The first block that every path from a block to the return must pass. Paths that end in a trap
  // do not count; a block with no other kind has none.
  std::vector<uint32_t> post_dominator;
  BlockSet can_return;

  // The blocks whose branches decide whether a block runs.
  std::vector<std::vector<uint32_t>> control_dependences;

  std::set<std::pair<uint32_t, uint32_t>> back_edges;
  std::vector<NaturalLoop> loops;
  // Where several loops share a head, as in `do { while (busy); } while (!taken);`, the smallest.
  std::vector<NaturalLoop> inner_loops;
};

FlowAnalysis analyse_flow(const ControlFlowGraph& graph);

}  // namespace warplab::sim
