// Drops empty and unreachable blocks and joins straight runs of them.
#include <fmt/core.h>

#include "simulator/decode/draft.hpp"

namespace warplab::sim {
namespace {

// The analyses that follow are quadratic in this.
constexpr size_t kMaxBlocks = 4096;

void skip_empty_blocks(Draft& draft) {
  const auto destination = [&](uint32_t start) {
    uint32_t block = start;
    for (int hops = 0; hops < 64; ++hops) {  // bounded, as `for (;;) {}` is a cycle of them
      if (block == kNowhere || !draft.blocks[block].code.empty()) break;
      block = draft.blocks[block].next;
    }
    return block;
  };
  for (BasicBlock& block : draft.blocks) {
    block.next = destination(block.next);
    block.taken = destination(block.taken);
  }
}

// Zero for a block that cannot be reached.
std::vector<uint32_t> count_entrances(const Draft& draft) {
  std::vector<uint32_t> entrances(draft.blocks.size());
  entrances[0] = 1;
  for (std::vector<uint32_t> pending = {0}; !pending.empty();) {
    const BasicBlock& block = draft.blocks[pending.back()];
    pending.pop_back();
    for (const uint32_t successor : block.successors()) {
      if (entrances[successor]++ == 0) pending.push_back(successor);
    }
  }
  return entrances;
}

void join_runs(Draft& draft) {
  std::vector<uint32_t> entrances = count_entrances(draft);
  for (uint32_t i = 0; i < draft.blocks.size(); ++i) {
    BasicBlock& block = draft.blocks[i];
    while (entrances[i] != 0 && !block.branches() && block.next != kNowhere && block.next != i &&
           entrances[block.next] == 1) {
      entrances[block.next] = 0;
      if (block.next == draft.exit) draft.exit = i;
      BasicBlock tail = std::move(draft.blocks[block.next]);
      std::move(tail.code.begin(), tail.code.end(), std::back_inserter(block.code));
      block.next = tail.next;
      block.taken = tail.taken;
    }
  }
}

void drop_unreachable(Draft& draft) {
  const std::vector<uint32_t> entrances = count_entrances(draft);
  std::vector<uint32_t> numbers(draft.blocks.size(), kNowhere);
  std::vector<BasicBlock> kept;
  for (size_t i = 0; i < draft.blocks.size(); ++i) {
    if (entrances[i] == 0) continue;
    numbers[i] = static_cast<uint32_t>(kept.size());
    kept.push_back(std::move(draft.blocks[i]));
  }
  for (BasicBlock& block : kept) {
    if (block.next != kNowhere) block.next = numbers[block.next];
    if (block.branches()) block.taken = numbers[block.taken];
  }
  draft.exit = numbers[draft.exit];
  draft.blocks = std::move(kept);
}

}  // namespace

void simplify_graph(Draft& draft) {
  skip_empty_blocks(draft);
  join_runs(draft);
  drop_unreachable(draft);
  if (draft.blocks.size() > kMaxBlocks) {
    throw ptx::Error(fmt::format("a function has over {} branches", kMaxBlocks / 2));
  }
}

}  // namespace warplab::sim
