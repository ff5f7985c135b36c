// From PTX's statements to instructions, one family to a file.
#pragma once

#include <span>

#include "simulator/decode/decoder.hpp"

namespace warplab::sim {

struct Mnemonic {
  std::string_view name;
  void (*decode)(Decoder&);
};

std::span<const Mnemonic> integer_mnemonics();
std::span<const Mnemonic> float_mnemonics();
std::span<const Mnemonic> bit_mnemonics();
std::span<const Mnemonic> comparison_mnemonics();
std::span<const Mnemonic> conversion_mnemonics();
std::span<const Mnemonic> move_mnemonics();
std::span<const Mnemonic> memory_mnemonics();
std::span<const Mnemonic> atomic_mnemonics();
std::span<const Mnemonic> synchronisation_mnemonics();
std::span<const Mnemonic> asynchronous_mnemonics();
std::span<const Mnemonic> call_mnemonics();

// Finds the statement's family and has it emit the instructions. Throws Unsupported.
void decode_statement(Decoder& decoder);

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

// How an atomic, or a warp's reduction, combines two values.
Opcode take_reduction_opcode(Decoder& decoder);

// Gives an address to a scalar parameter, which otherwise lives in a register.
Operand emit_copy_in_frame(Decoder& decoder, const Symbol& parameter);
Ordering decode_ordering(Decoder& decoder);

// Emits `instruction` under the statement's rounding mode, .ftz and .sat.
void emit_float(Decoder& decoder, Instruction instruction, Type result);

// What half precision borrows from the families of the other types.
Instruction take_comparison(Decoder& decoder, Type type);  // `in` holds the operands' positions
Rounding take_rounding(Decoder& decoder);
Opcode take_integer_rounding(Decoder& decoder);  // kNone if the statement has none
void emit_from_double(Decoder& decoder, Type to, Operand value, Operand result);
void emit_atomic(Decoder& decoder, Opcode opcode, Type type);

// Returns false unless `name` is one of libdevice's functions that the simulator supplies.
bool emit_math_function(Decoder& decoder, const std::string& name, const Instruction& call);

}  // namespace warplab::sim
