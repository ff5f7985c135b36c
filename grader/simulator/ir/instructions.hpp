// Builders for the small instructions that both the decoder and the passes emit. They leave `out`
// empty: the caller supplies the result's register.
#pragma once

#include "simulator/ir/instruction.hpp"

namespace warplab::sim {

inline Instruction copy_of(Operand value) {
  return {.opcode = Opcode::kMove,
          .in = {value},
          .op = Op::kMove,
          .type = kU64,
          .taint_rule = TaintRule::kMoved,
          .is_free = true};
}

inline Instruction frame_address(uint64_t offset, uint32_t variable = kNowhere) {
  return {.offset = offset, .op = Op::kFrameAddress, .variable = variable, .is_free = true};
}

inline Instruction undefine(std::vector<Operand> registers) {
  return {.out = std::move(registers), .op = Op::kUndefine, .is_free = true};
}

inline Instruction negate_predicate(Operand predicate) {
  return {.opcode = Opcode::kNot, .in = {predicate}, .type = kPredicate, .is_free = true};
}

inline Instruction compare_equal(Operand a, Operand b, Type type) {
  return {.opcode = Opcode::kEqual, .in = {a, b}, .type = type};
}

// Returns `replacement`, set to write `result` and to have the source location of `original`.
inline Instruction with_result(const Instruction& original, Instruction replacement,
                               Operand result) {
  replacement.out = {result};
  replacement.location = original.location;
  return replacement;
}

}  // namespace warplab::sim
