// Finds the results whose high 32 bits some instruction reads. For all other results the executor
// writes only the low half.
#include <algorithm>

#include "simulator/ir/definition.hpp"
#include "simulator/passes/passes.hpp"

namespace warplab::sim {
namespace {

bool passes_bits_on(const Instruction& instruction) {
  return instruction.is_pure() && is_bitwise(instruction.opcode);
}

bool reads_high_bits(const Instruction& instruction, size_t input) {
  if (instruction.op == Op::kCall) return instruction.is_wide_argument(input);
  if (instruction.accesses_memory() || instruction.op == Op::kWarpOperation)
    return input == 0 ? !instruction.first_input_is_32_bit : instruction.type.bytes == 8;
  if (!is_lanewise(instruction.opcode)) return instruction.type.bytes == 8;
  return !passes_bits_on(instruction) &&
         definition_of(instruction.opcode, instruction.type).input_bytes[input] == 8;
}

}  // namespace

void find_wide_results(ControlFlowGraph& graph) {
  std::vector<Operand> pending;
  std::vector<std::vector<Operand>> sources(graph.function.register_count);
  graph.for_each_instruction([&](const Instruction& instruction) {
    for (size_t i = 0; i < instruction.in.size(); ++i) {
      if (reads_high_bits(instruction, i)) pending.push_back(instruction.in[i]);
      if (passes_bits_on(instruction) && i < 2)
        sources[instruction.out[0]].push_back(instruction.in[i]);
    }
  });

  std::vector<bool> wide(graph.function.register_count);
  while (!pending.empty()) {
    const Operand operand = pending.back();
    pending.pop_back();
    if (!is_register(operand) || wide[operand]) continue;
    wide[operand] = true;
    pending.insert(pending.end(), sources[operand].begin(), sources[operand].end());
  }
  graph.for_each_instruction([&](Instruction& instruction) {
    instruction.wide_result =
        std::ranges::any_of(instruction.out, [&](Operand result) { return wide[result]; });
  });
}

}  // namespace warplab::sim
