// The interface through which an instruction family decodes one statement. The family takes
// (consumes) each modifier that it understands. A modifier that is left over makes the statement
// unsupported, so none is silently ignored.
#pragma once

#include <initializer_list>
#include <span>
#include <string_view>

#include "base/finding.hpp"
#include "simulator/decode/symbols.hpp"

namespace warplab::sim {

class Decoder {
 public:
  Decoder(const ptx::Statement& statement, Symbols& symbols, ControlFlowGraph& graph);

  std::string_view opcode() const { return statement_.opcode; }
  ControlFlowGraph& graph() const { return graph_; }
  Symbols& symbols() const { return symbols_; }

  // Consumes the modifier, and returns whether the statement had it.
  bool take(std::string_view modifier);
  // Consumes and returns the first of `choices` that the statement has, or returns "".
  std::string_view take_any(std::initializer_list<std::string_view> choices);
  void drop_starting_with(std::string_view prefix);
  Type take_type();
  bool has_float_type() const;
  std::span<const std::string_view> modifiers() const { return modifiers_; }  // those still left

  size_t operand_count() const { return statement_.operands.size(); }
  void expect_operands(size_t count) const;
  const ptx::Operand& operand(size_t index) const;
  std::span<const ptx::Operand> items(size_t index) const;  // a list's items, or the operand alone
  Symbol symbol(const ptx::Operand& operand) const;

  // These translate an input and a result. Reading may emit instructions, as for %tid.x.
  Operand read(const ptx::Operand& operand, Type type);
  Operand read(size_t index, Type type) { return read(operand(index), type); }
  Operand write(const ptx::Operand& operand);
  Operand write(size_t index) { return write(operand(index)); }
  Operand address_of(const Symbol& symbol);

  // Builds, without emitting it, an instruction of the usual shape: one result, and then `inputs`
  // operands of one type.
  Instruction simple(Opcode opcode, Type type, size_t inputs);

  // Throws Unsupported if the opcode is not defined for the type.
  void emit(Instruction instruction);
  // Emits `instruction` with a fresh register as its result.
  Operand emit_temporary(Instruction instruction);
  void emit_copy(Operand result, Operand value);
  // Makes the instructions that `emit_guarded` emits run only where `predicate` holds. They are
  // preceded by a placeholder branch whose `offset` is their count, which lower.cpp turns into real
  // control flow.
  template <class Emit>
  void emit_if(Operand predicate, Emit emit_guarded) {
    const size_t position = emitted_.size();
    emit({.in = {predicate}, .op = Op::kBranch, .type = kPredicate});
    emit_guarded();
    emitted_[position].offset = emitted_.size() - position - 1;
  }
  void emit_stop(Stop stop);

  // Returns what was emitted. Throws Unsupported if a modifier is left over.
  std::vector<Instruction> finish();

 private:
  const ptx::Statement& statement_;
  Symbols& symbols_;
  ControlFlowGraph& graph_;
  std::vector<std::string_view> modifiers_;
  std::vector<Instruction> emitted_;
};

// Returns the bits of a literal, converted to `type`.
uint64_t literal_bits(const ptx::Operand& literal, Type type);

// Returns an instruction that ends the launch and reports `stop`.
Instruction stop_instruction(ControlFlowGraph& graph, Stop stop);

}  // namespace warplab::sim
