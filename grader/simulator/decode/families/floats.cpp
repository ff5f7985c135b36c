// Floating-point arithmetic.
#include "simulator/decode/families/families.hpp"

namespace warplab::sim {
namespace {

Instruction adjustment(Opcode opcode, Operand value, Type type) {
  return {.opcode = opcode, .in = {value}, .type = type, .is_free = true};
}

template <Opcode kOpcode, size_t kInputs>
void decode(Decoder& decoder) {
  const Type type = decoder.take_type();
  emit_float(decoder, decoder.simple(kOpcode, type, kInputs), type);
}

constexpr auto kFloatMnemonics = std::to_array<Mnemonic>({
    {"add", decode<Opcode::kFloatAdd, 2>},
    {"sub", decode<Opcode::kFloatSubtract, 2>},
    {"mul", decode<Opcode::kFloatMultiply, 2>},
    {"fma", decode<Opcode::kFusedMultiplyAdd, 3>},
    {"mad", decode<Opcode::kFusedMultiplyAdd, 3>},
    {"div", decode<Opcode::kFloatDivide, 2>},
    {"neg", decode<Opcode::kFloatNegate, 1>},
    {"abs", decode<Opcode::kFloatAbsolute, 1>},
    {"copysign", decode<Opcode::kCopySign, 2>},
    {"min", decode<Opcode::kFloatMinimum, 2>},
    {"max", decode<Opcode::kFloatMaximum, 2>},
    {"rcp", decode<Opcode::kReciprocal, 1>},
    {"sqrt", decode<Opcode::kSquareRoot, 1>},
    {"rsqrt", decode<Opcode::kInverseSquareRoot, 1>},
    {"sin", decode<Opcode::kSine, 1>},
    {"cos", decode<Opcode::kCosine, 1>},
    {"tanh", decode<Opcode::kTanh, 1>},
    {"lg2", decode<Opcode::kLog2, 1>},
    {"ex2", decode<Opcode::kExp2, 1>},
});

}  // namespace

Rounding take_rounding(Decoder& decoder) {
  const std::string_view mode = decoder.take_any({"rn", "rz", "rm", "rp", "approx", "full"});
  return mode == "rz"   ? Rounding::kTowardZero
         : mode == "rm" ? Rounding::kDown
         : mode == "rp" ? Rounding::kUp
                        : Rounding::kNearest;
}

void emit_float(Decoder& decoder, Instruction instruction, Type result) {
  instruction.is_approximate = !decoder.take_any({"approx", "full"}).empty();
  instruction.rounding = take_rounding(decoder);
  const bool flushes = decoder.take("ftz");
  if (flushes && instruction.type.kind == Type::kFloat) {
    for (Operand& operand : instruction.in) {
      operand =
          decoder.emit_temporary(adjustment(Opcode::kFlushSubnormal, operand, instruction.type));
    }
  }
  const Operand out = instruction.out[0];
  decoder.emit(instruction);
  if (result.kind != Type::kFloat) return;
  if (flushes)
    decoder.emit(with_result(instruction, adjustment(Opcode::kFlushSubnormal, out, result), out));
  if (decoder.take("sat"))
    decoder.emit(with_result(instruction, adjustment(Opcode::kSaturate, out, result), out));
}

std::span<const Mnemonic> float_mnemonics() { return kFloatMnemonics; }

}  // namespace warplab::sim
