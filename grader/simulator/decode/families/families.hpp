// The instruction set, one family to a file.
#pragma once

#include <span>

#include "simulator/decode/decoder.hpp"

namespace warplab::sim {

struct Opcode {
  std::string_view name;
  void (*decode)(Decoder&);
};

std::span<const Opcode> integer_opcodes();
std::span<const Opcode> float_opcodes();
std::span<const Opcode> bit_opcodes();
std::span<const Opcode> comparison_opcodes();
std::span<const Opcode> conversion_opcodes();
std::span<const Opcode> move_opcodes();
std::span<const Opcode> memory_opcodes();
std::span<const Opcode> atomic_opcodes();
std::span<const Opcode> synchronisation_opcodes();
std::span<const Opcode> call_opcodes();

// Finds the statement's family and has it emit the instructions. Throws Unsupported.
void decode_statement(Decoder& decoder);

// What families and passes borrow from each other. The caller supplies the result register.
Instruction copy_of(Operand value);
Instruction frame_address(uint64_t offset);
Instruction undefine(std::vector<Operand> registers);
Instruction negate_predicate(Operand predicate);
Instruction compare_equal(Operand a, Operand b, Type type);
Instruction extract_field(Operand whole, Operand shift, Type field);
Instruction insert_field(Operand whole, Operand value, Operand shift, Type field);

inline Instruction rewritten(const Instruction& original, Instruction replacement, Operand result) {
  replacement.out = {result};
  replacement.location = original.location;
  return replacement;
}

struct IndirectCall {
  Operand pointer;
  std::vector<std::pair<uint64_t, Instruction>>
      choices;  // for each address, the call that it means
};
bool calls_through_pointer(const Decoder& decoder);
IndirectCall decode_indirect_call(Decoder& decoder);

// For .f16, .bf16 and their pairs. Returns false if the statement has none of those types.
bool decode_half(Decoder& decoder);

// Emits the read of %tid.x or the like. Yields nothing if `name` is not one of those.
std::optional<Operand> read_special_register(Decoder& decoder, const std::string& name);

// Shared by loads, stores and atomics: the state space, cache hints, ordering and address.
void decode_addressing(Decoder& decoder, size_t operand, Instruction& access);

// Gives an address to a scalar parameter, which otherwise lives in a register.
Operand emit_copy_in_frame(Decoder& decoder, const Symbol& parameter);
Ordering decode_ordering(Decoder& decoder);

// Emits `instruction` under the statement's rounding mode, .ftz and .sat.
void emit_float(Decoder& decoder, Instruction instruction, Type result);

// What half precision borrows from the families of the other types.
Instruction take_comparison(Decoder& decoder, Type type);  // `in` holds the operands' positions
Handler take_whole_rounding(Decoder& decoder, Type from);  // null if the statement has none
Handler to_double(Type from);
void emit_from_double(Decoder& decoder, Type to, Operand value, Operand result);
void emit_atomic(Decoder& decoder, std::string_view operation, Handler handler, Type type);

// Functions that the simulator itself supplies. These return false for other names.
bool emit_math_function(Decoder& decoder, const std::string& name, const Instruction& call);
bool emit_output_function(Decoder& decoder, const std::string& name, const Instruction& call);

}  // namespace warplab::sim
