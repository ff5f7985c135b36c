// Removes register copies, and computations whose results nobody reads. Memory accesses all stay.
#include <algorithm>

#include "simulator/passes/passes.hpp"
#include "simulator/passes/registers.hpp"

namespace warplab::sim {
namespace {

// "t = a + b; x = t" becomes "x = a + b".
void coalesce_copies(BasicBlock& block, const RegisterUsage& usage) {
  std::vector<Instruction> code;
  for (Instruction& instruction : block.code) {
    const bool copies_last_result = instruction.op == Op::kMove && !code.empty() &&
                                    code.back().out.size() == 1 &&
                                    code.back().out[0] == instruction.in[0];
    if (copies_last_result && usage.reads[instruction.in[0]] == 1)
      code.back().out = instruction.out;
    else
      code.push_back(std::move(instruction));
  }
  block.code = std::move(code);
}

// "t = x; y = t + 1" becomes "y = x + 1", for as long as x is not written again.
void propagate_copies(BasicBlock& block) {
  struct Copy {
    Operand source;
    size_t made_at;
  };
  std::unordered_map<Operand, Copy> copies;
  std::unordered_map<Operand, size_t> written_at;
  size_t position = 0;
  for (Instruction& instruction : block.code) {
    ++position;
    for (Operand& operand : instruction.in) {
      const auto copy = copies.find(operand);
      if (copy != copies.end() && written_at[copy->second.source] < copy->second.made_at) {
        operand = copy->second.source;
      }
    }
    for (const Operand result : instruction.out) {
      copies.erase(result);
      written_at[result] = position;
    }
    if (instruction.op == Op::kMove) copies[instruction.out[0]] = {instruction.in[0], position};
  }
}

bool eliminate_dead_code(ControlFlowGraph& graph) {
  RegisterUsage usage = count_usage(graph);
  const auto is_dead = [&](const Instruction& instruction) {
    return instruction.is_pure() && std::all_of(instruction.out.begin(), instruction.out.end(),
                                                [&](Operand out) { return usage.reads[out] == 0; });
  };
  size_t removed = 0;
  for (auto block = graph.blocks.rbegin(); block != graph.blocks.rend(); ++block) {
    for (auto instruction = block->code.rbegin(); instruction != block->code.rend();
         ++instruction) {
      if (!is_dead(*instruction)) continue;
      for (const Operand operand : instruction->in) {
        if (is_register(operand)) --usage.reads[operand];
      }
      instruction->in.clear();
    }
    removed += std::erase_if(block->code, [&](const Instruction& instruction) {
      return instruction.in.empty() && is_dead(instruction);
    });
  }
  return removed != 0;
}

}  // namespace

void remove_copies(ControlFlowGraph& graph) {
  const RegisterUsage usage = count_usage(graph);
  for (BasicBlock& block : graph.blocks) {
    coalesce_copies(block, usage);
    propagate_copies(block);
  }
  // One round can leave more dead code in earlier blocks. The bound keeps the pass linear.
  constexpr int kMaxRounds = 8;
  for (int round = 0; round < kMaxRounds; ++round) {
    if (!eliminate_dead_code(graph)) break;
  }
}

}  // namespace warplab::sim
