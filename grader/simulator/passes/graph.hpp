// The form in which the decoder builds a function and the passes change it: a control-flow graph of
// basic blocks, with any number of virtual registers.
#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "simulator/ir/function.hpp"
#include "simulator/ir/instructions.hpp"

namespace warplab::sim {

struct BasicBlock {
  std::vector<Instruction> code;
  uint32_t next = kNowhere;
  uint32_t taken = kNowhere;  // set if, and only if, the last instruction is a branch

  bool branches() const { return taken != kNowhere; }
  std::vector<uint32_t> successors() const {
    if (branches()) return {taken, next};
    if (next != kNowhere) return {next};
    return {};
  }
};

// Block 0 is the entry, and nothing jumps to it. Block `exit` holds the only return.
struct ControlFlowGraph {
  std::vector<BasicBlock> blocks;
  uint32_t exit = kNowhere;
  Function function;
  std::vector<uint64_t> constants;
  std::unordered_map<uint64_t, Operand> constant_index;

  Operand new_register() { return static_cast<Operand>(function.register_count++); }

  Operand constant(uint64_t value) {
    const auto [entry, added] =
        constant_index.emplace(value, ~static_cast<Operand>(constants.size()));
    if (added) constants.push_back(value);
    return entry->second;
  }

  std::optional<uint64_t> value_of(Operand operand) const {
    if (is_register(operand)) return std::nullopt;
    return constants[~operand];
  }

  // These build instructions that read and replace the field of a register that starts at bit
  // `shift`. The caller supplies the result's register.
  Instruction extract_field(Operand whole, uint64_t shift, Type field) {
    return {.opcode = shift == 0 ? Opcode::kExtend : Opcode::kExtractField,
            .in = shift == 0 ? std::vector{whole} : std::vector{whole, constant(shift)},
            .type = as_stored(field),
            .taint_rule = TaintRule::kMoved,
            .is_free = field.kind != Type::kSigned};
  }

  Instruction insert_field(Operand whole, Operand value, uint64_t shift, Type field) {
    return {.opcode = Opcode::kInsertField,
            .in = {whole, value, constant(shift)},
            .type = field,
            .taint_rule = TaintRule::kMoved,
            .data_inputs = 2,
            .is_free = true};
  }

  template <typename Visit>
  void for_each_instruction(Visit visit) {
    for (BasicBlock& block : blocks) {
      for (Instruction& instruction : block.code) visit(instruction);
    }
  }
};

}  // namespace warplab::sim
