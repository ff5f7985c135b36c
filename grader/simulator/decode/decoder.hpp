// What an instruction family sees while it decodes one statement. The family takes the modifiers
// that it understands; one that is left over makes the statement unsupported, so none is ignored.
#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

#include "finding/finding.hpp"
#include "simulator/decode/symbols.hpp"

namespace warplab::sim {

class Decoder {
 public:
  Decoder(const ptx::Statement& statement, Symbols& symbols, ControlFlowGraph& graph);

  std::string_view opcode() const { return statement_.opcode; }
  ControlFlowGraph& graph() const { return graph_; }
  Symbols& symbols() const { return symbols_; }

  bool take(std::string_view modifier);
  std::string_view take_any(std::initializer_list<std::string_view> choices);  // or ""
  void drop_starting_with(std::string_view prefix);
  Type take_type();
  bool has_float_type() const;
  std::span<const std::string_view> modifiers() const { return modifiers_; }  // those still left

  size_t operand_count() const { return statement_.operands.size(); }
  void expect_operands(size_t count) const;
  const ptx::Operand& operand(size_t index) const;
  std::span<const ptx::Operand> items(size_t index) const;  // of a list, or the operand alone
  Symbol symbol(const ptx::Operand& operand) const;

  Operand read(const ptx::Operand& operand, Type type);
  Operand read(size_t index, Type type) { return read(operand(index), type); }
  Operand write(const ptx::Operand& operand);
  Operand write(size_t index) { return write(operand(index)); }
  Operand address_of(const Symbol& symbol);

  // The usual shape: one result, then `inputs` operands of one type.
  Instruction simple(Opcode opcode, Type type, size_t inputs);

  // Throws Unsupported if the opcode is not defined for the type.
  void emit(Instruction instruction);
  // Emits `instruction` with a fresh register as its result.
  Operand emit_temporary(Instruction instruction);
  void emit_copy(Operand result, Operand value);
  // What `emit_guarded` emits runs only where `predicate` holds. A branch stands for that, with the
  // number of instructions that it guards as its `offset`.
  template <class Emit>
  void emit_if(Operand predicate, Emit emit_guarded) {
    const size_t position = emitted_.size();
    emit({.in = {predicate}, .op = Op::kBranch, .type = kPredicate});
    emit_guarded();
    emitted_[position].offset = emitted_.size() - position - 1;
  }
  void emit_stop(Stop stop);

  std::vector<Instruction> finish();

 private:
  const ptx::Statement& statement_;
  Symbols& symbols_;
  ControlFlowGraph& graph_;
  std::vector<std::string_view> modifiers_;
  std::vector<Instruction> emitted_;
};

// A number as an operand of this type holds it.
uint64_t literal_bits(const ptx::Operand& literal, Type type);

// An instruction that ends the launch with a finding of this kind.
Instruction stop_instruction(ControlFlowGraph& graph, Stop stop);

}  // namespace warplab::sim
