// Removes empty and unreachable blocks, and merges each block into a predecessor that is its only
// one and has no other successor.
#include <fmt/core.h>

#include "simulator/passes/passes.hpp"

namespace warplab::sim {
namespace {

// The later analyses take time quadratic in the number of blocks.
constexpr size_t kMaxBlocks = 4096;

void skip_empty_blocks(ControlFlowGraph& graph) {
  const auto destination = [&](uint32_t start) {
    uint32_t block = start;
    for (int hops = 0; hops < 64; ++hops) {  // bounded, since `for (;;) {}` is a cycle
      if (block == kNowhere || !graph.blocks[block].code.empty()) break;
      block = graph.blocks[block].next;
    }
    return block;
  };
  for (BasicBlock& block : graph.blocks) {
    block.next = destination(block.next);
    block.taken = destination(block.taken);
  }
}

// The count is zero for a block that cannot be reached. The entry counts as having one predecessor.
std::vector<uint32_t> count_predecessors(const ControlFlowGraph& graph) {
  std::vector<uint32_t> predecessor_counts(graph.blocks.size());
  predecessor_counts[0] = 1;
  for (std::vector<uint32_t> pending = {0}; !pending.empty();) {
    const BasicBlock& block = graph.blocks[pending.back()];
    pending.pop_back();
    for (const uint32_t successor : block.successors()) {
      if (predecessor_counts[successor]++ == 0) pending.push_back(successor);
    }
  }
  return predecessor_counts;
}

void merge_blocks(ControlFlowGraph& graph) {
  std::vector<uint32_t> predecessor_counts = count_predecessors(graph);
  for (uint32_t i = 0; i < graph.blocks.size(); ++i) {
    BasicBlock& block = graph.blocks[i];
    while (predecessor_counts[i] != 0 && !block.branches() && block.next != kNowhere &&
           block.next != i && predecessor_counts[block.next] == 1) {
      predecessor_counts[block.next] = 0;
      if (block.next == graph.exit) graph.exit = i;
      BasicBlock tail = std::move(graph.blocks[block.next]);
      std::move(tail.code.begin(), tail.code.end(), std::back_inserter(block.code));
      block.next = tail.next;
      block.taken = tail.taken;
    }
  }
}

void drop_unreachable(ControlFlowGraph& graph) {
  const std::vector<uint32_t> predecessor_counts = count_predecessors(graph);
  std::vector<uint32_t> numbers(graph.blocks.size(), kNowhere);
  std::vector<BasicBlock> kept;
  for (size_t i = 0; i < graph.blocks.size(); ++i) {
    if (predecessor_counts[i] == 0) continue;
    numbers[i] = static_cast<uint32_t>(kept.size());
    kept.push_back(std::move(graph.blocks[i]));
  }
  for (BasicBlock& block : kept) {
    if (block.next != kNowhere) block.next = numbers[block.next];
    if (block.branches()) block.taken = numbers[block.taken];
  }
  graph.exit = numbers[graph.exit];
  graph.blocks = std::move(kept);
}

}  // namespace

void simplify_graph(ControlFlowGraph& graph) {
  skip_empty_blocks(graph);
  merge_blocks(graph);
  drop_unreachable(graph);
  if (graph.blocks.size() > kMaxBlocks) {
    throw ptx::Error(fmt::format("a function has over {} branches", kMaxBlocks / 2));
  }
}

}  // namespace warplab::sim
