#include "simulator/passes/skipped_waits.hpp"

namespace warplab::sim {
namespace {

// Each branch may list every wait, so this bounds the memory that untrusted PTX can ask for.
constexpr size_t kMaxWaitsTimesBlocks = 50'000'000;

bool may_wait(const Instruction& instruction) {
  return instruction.op == Op::kBarrier || instruction.op == Op::kWarpOperation ||
         instruction.op == Op::kCall;
}

bool only_return_follows(const ControlFlowGraph& graph, uint32_t block, size_t position) {
  for (; block != kNowhere; block = graph.blocks[block].next, position = 0) {
    const std::vector<Instruction>& code = graph.blocks[block].code;
    for (; position < code.size(); ++position) {
      const Instruction& instruction = code[position];
      if (instruction.op == Op::kReturn || instruction.op == Op::kExit) return true;
      if (!instruction.is_pure() && !instruction.in_frame) return false;
    }
  }
  return false;
}

// The blocks between the start of an edge and the point where its branch's edges meet.
struct ReachableBlocks {
  BlockSet this_round;  // without taking a back edge
  BlockSet ever;
};

BlockSet reach(const ControlFlowGraph& graph, const FlowAnalysis& flow, uint32_t start,
               uint32_t reconvergence, bool follows_back_edges) {
  BlockSet reached(graph.blocks.size());
  for (std::vector<uint32_t> pending = {start}; !pending.empty();) {
    const uint32_t block = pending.back();
    pending.pop_back();
    if (block == reconvergence || reached[block]) continue;
    reached[block] = true;
    for (const uint32_t successor : graph.blocks[block].successors()) {
      if (follows_back_edges || !flow.back_edges.contains({block, successor}))
        pending.push_back(successor);
    }
  }
  return reached;
}

std::vector<uint32_t> skipped_along(const ReachableBlocks& own, const ReachableBlocks& other,
                                    const std::vector<std::vector<uint32_t>>& waits) {
  std::vector<uint32_t> skipped;
  for (size_t block = 0; block < waits.size(); ++block) {
    if ((other.this_round[block] && !own.this_round[block]) ||
        (other.ever[block] && !own.ever[block])) {
      skipped.insert(skipped.end(), waits[block].begin(), waits[block].end());
    }
  }
  return skipped;
}

}  // namespace

void find_skipped_waits(ControlFlowGraph& graph, const FlowAnalysis& flow,
                        const std::vector<uint32_t>& starts) {
  std::vector<std::vector<uint32_t>> waits(graph.blocks.size());
  size_t wait_count = 0;
  for (uint32_t block = 0; block < graph.blocks.size(); ++block) {
    std::vector<Instruction>& code = graph.blocks[block].code;
    for (uint32_t i = 0; i < code.size(); ++i) {
      if (!may_wait(code[i])) continue;
      waits[block].push_back(starts[block] + i);
      code[i].only_return_follows = only_return_follows(graph, block, i + 1);
      ++wait_count;
    }
  }
  if (wait_count == 0) return;
  if (wait_count * graph.blocks.size() > kMaxWaitsTimesBlocks)
    throw ptx::Error("a function is too large");

  for (uint32_t index = 0; index < graph.blocks.size(); ++index) {
    BasicBlock& block = graph.blocks[index];
    if (!block.branches()) continue;
    const auto reach_from = [&](uint32_t start) {
      const uint32_t reconvergence = flow.post_dominator[index];
      return ReachableBlocks{reach(graph, flow, start, reconvergence, false),
                             reach(graph, flow, start, reconvergence, true)};
    };
    const ReachableBlocks taken = reach_from(block.taken);
    const ReachableBlocks otherwise = reach_from(block.next);
    std::array<SkippedWaits, 2> edges = {SkippedWaits{skipped_along(taken, otherwise, waits),
                                                      only_return_follows(graph, block.taken, 0)},
                                         SkippedWaits{skipped_along(otherwise, taken, waits),
                                                      only_return_follows(graph, block.next, 0)}};
    if (edges[0].skipped.empty() && edges[1].skipped.empty()) continue;
    block.code.back().skipped_waits = static_cast<uint32_t>(graph.function.skipped_waits.size());
    graph.function.skipped_waits.push_back(std::move(edges));
  }
}

}  // namespace warplab::sim
