// Logic, shifts and bit fields.

#include "simulator/ir/semantics/bits.hpp"
#include "simulator/decode/families/families.hpp"

namespace warplab::sim {
namespace {

// An instruction that only moves the bits of its first `data_inputs` inputs.
Instruction moving(Decoder& decoder, Opcode opcode, size_t inputs, uint8_t data_inputs) {
  Instruction instruction = decoder.simple(opcode, decoder.take_type(), inputs);
  instruction.taint_rule = TaintRule::kMoved;
  instruction.data_inputs = data_inputs;
  return instruction;
}

template <Opcode kOpcode, size_t kInputs, uint8_t kDataInputs>
void decode_moving(Decoder& decoder) {
  decoder.emit(moving(decoder, kOpcode, kInputs, kDataInputs));
}

template <Opcode kOpcode, size_t kInputs, TaintRule kTaintRule = TaintRule::kEverywhere>
void decode_plain(Decoder& decoder) {
  Instruction instruction = decoder.simple(kOpcode, decoder.take_type(), kInputs);
  instruction.taint_rule = kTaintRule;
  decoder.emit(std::move(instruction));
}

void decode_not(Decoder& decoder) {
  const Type type = decoder.take_type();
  Instruction instruction = decoder.simple(Opcode::kXor, type, 1);
  instruction.in.push_back(decoder.graph().constant(type == kPredicate ? 1 : UINT64_MAX));
  instruction.taint_rule = TaintRule::kXor;
  if (type == kPredicate) instruction.is_free = true;
  decoder.emit(std::move(instruction));
}

void decode_funnel_shift(Decoder& decoder) {
  const bool left = decoder.take_any({"l", "r"}) == "l";
  const bool clamps = decoder.take_any({"clamp", "wrap"}) == "clamp";
  Instruction shift = moving(decoder, Opcode::kFunnelShift, 3, 2);
  shift.in.push_back(
      decoder.graph().constant((left ? kFunnelLeft : 0) | (clamps ? kFunnelClamps : 0)));
  decoder.emit(std::move(shift));
}

void decode_find(Decoder& decoder) {
  const Opcode opcode = decoder.take("shiftamt") ? Opcode::kHighestBitAsShift : Opcode::kHighestBit;
  decoder.emit(decoder.simple(opcode, decoder.take_type(), 1));
}

// Reads a bit position or a length, which is either clamped to 32 or taken modulo 32.
Operand read_bit_count(Decoder& decoder, size_t operand, bool clamps) {
  return decoder.emit_temporary(
      {.opcode = clamps ? Opcode::kMinimum : Opcode::kAnd,
       .in = {decoder.read(operand, kU32), decoder.graph().constant(clamps ? 32 : 31)},
       .type = kU32,
       .is_free = true});
}

// bmsk d, start, length
void decode_bit_mask(Decoder& decoder) {
  const bool clamps = decoder.take_any({"clamp", "wrap"}) == "clamp";
  Instruction mask = decoder.simple(Opcode::kInsertBits, decoder.take_type(), 2);
  mask.in = {decoder.graph().constant(UINT32_MAX), decoder.graph().constant(0),
             read_bit_count(decoder, 1, clamps), read_bit_count(decoder, 2, clamps)};
  decoder.emit(std::move(mask));
}

// szext d, value, length
void decode_extend(Decoder& decoder) {
  const bool clamps = decoder.take_any({"clamp", "wrap"}) == "clamp";
  Instruction field = moving(decoder, Opcode::kExtractBits, 2, 1);
  field.in = {field.in[0], decoder.graph().constant(0), read_bit_count(decoder, 2, clamps)};
  decoder.emit(std::move(field));
}

constexpr auto kBitMnemonics = std::to_array<Mnemonic>({
    {"and", decode_plain<Opcode::kAnd, 2, TaintRule::kAnd>},
    {"or", decode_plain<Opcode::kOr, 2, TaintRule::kOr>},
    {"xor", decode_plain<Opcode::kXor, 2, TaintRule::kXor>},
    {"not", decode_not},
    {"lop3", decode_plain<Opcode::kTernaryLogic, 4>},
    {"shl", decode_moving<Opcode::kShiftLeft, 2, 1>},
    {"shr", decode_moving<Opcode::kShiftRight, 2, 1>},
    {"shf", decode_funnel_shift},
    {"popc", decode_plain<Opcode::kPopCount, 1>},
    {"clz", decode_plain<Opcode::kLeadingZeros, 1>},
    {"bfind", decode_find},
    {"brev", decode_moving<Opcode::kReverseBits, 1, 1>},
    {"bfe", decode_moving<Opcode::kExtractBits, 3, 1>},
    {"bfi", decode_moving<Opcode::kInsertBits, 4, 2>},
    {"bmsk", decode_bit_mask},
    {"szext", decode_extend},
    {"prmt", decode_moving<Opcode::kPermuteBytes, 3, 2>},
});

}  // namespace

std::span<const Mnemonic> bit_mnemonics() { return kBitMnemonics; }

}  // namespace warplab::sim
