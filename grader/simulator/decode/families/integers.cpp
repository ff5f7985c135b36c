// Integer arithmetic.
#include "simulator/decode/families/families.hpp"

namespace warplab::sim {
namespace {

Type take_integer_type(Decoder& decoder) {
  const Type type = decoder.take_type();
  if (type.kind == Type::kFloat)
    throw Unsupported("the simulator lacks this instruction for this floating-point type");
  return type;
}

void emit_integer(Decoder& decoder, Instruction instruction) {
  for (const Opcode carries : {Opcode::kAdd, Opcode::kSubtract, Opcode::kNegate, Opcode::kMultiply,
                               Opcode::kMultiplyAdd}) {
    if (instruction.opcode == carries) instruction.taint_rule = TaintRule::kUpward;
  }
  decoder.emit(std::move(instruction));
}

void emit_with_carry(Decoder& decoder, Instruction part, bool subtracts, bool sets_carry) {
  const Operand carry = decoder.symbols().carry_flag();
  part.in.push_back(decoder.opcode().ends_with('c') ? carry : decoder.graph().constant(0));
  part.opcode = subtracts ? Opcode::kSubtractWithBorrow : Opcode::kAddWithCarry;
  const Operand value = decoder.emit_temporary(part);
  if (sets_carry) {
    part.opcode = subtracts ? Opcode::kBorrowOfSubtract : Opcode::kCarryOfAdd;
    part.out = {carry};
    decoder.emit(part);
  }
  decoder.emit_copy(decoder.write(0), value);
}

template <Opcode kOpcode>
void decode_sum(Decoder& decoder) {
  Instruction sum = decoder.simple(kOpcode, take_integer_type(decoder), 2);
  const bool sets_carry = decoder.take("cc");
  if (sets_carry || decoder.opcode().ends_with('c'))
    return emit_with_carry(decoder, std::move(sum), kOpcode == Opcode::kSubtract, sets_carry);
  emit_integer(decoder, std::move(sum));
}

// Takes .lo, .hi or .wide. Returns the opcode of the plain product, and that of the product plus an
// addend.
std::pair<Opcode, Opcode> take_product(Decoder& decoder) {
  if (decoder.opcode().ends_with("24")) {
    if (!decoder.take("lo")) throw Unsupported("only its low half is supported");
    return {Opcode::kMultiply24, Opcode::kMultiply24Add};
  }
  if (decoder.take("hi")) return {Opcode::kMultiplyHigh, Opcode::kMultiplyHighAdd};
  if (decoder.take("wide")) return {Opcode::kMultiplyWide, Opcode::kMultiplyWideAdd};
  decoder.take("lo");
  return {Opcode::kMultiply, Opcode::kMultiplyAdd};
}

void decode_multiply(Decoder& decoder) {
  const Type type = take_integer_type(decoder);
  emit_integer(decoder, decoder.simple(take_product(decoder).first, type, 2));
}

void decode_multiply_add(Decoder& decoder) {
  const Type type = take_integer_type(decoder);
  const auto [alone, with_addend] = take_product(decoder);
  const bool sets_carry = decoder.take("cc");
  if (!sets_carry && decoder.opcode() != "madc")
    return emit_integer(decoder, decoder.simple(with_addend, type, 3));
  Instruction product = decoder.simple(alone, type, 3);
  const Operand addend = product.in.back();
  product.in.pop_back();
  emit_with_carry(decoder, {.in = {decoder.emit_temporary(product), addend}, .type = type}, false,
                  sets_carry);
}

template <Opcode kOpcode, size_t kInputs>
void decode_plain_integer(Decoder& decoder) {
  emit_integer(decoder, decoder.simple(kOpcode, take_integer_type(decoder), kInputs));
}

// sad d, a, b, c is d = |a - b| + c.
void decode_absolute_difference(Decoder& decoder) {
  const Type type = take_integer_type(decoder);
  Instruction sum = decoder.simple(Opcode::kAdd, type, 3);
  const auto step = [&](Opcode opcode, Operand a, Operand b) {
    return decoder.emit_temporary({.opcode = opcode, .in = {a, b}, .type = type, .is_free = true});
  };
  const Operand larger = step(Opcode::kMaximum, sum.in[0], sum.in[1]);
  const Operand smaller = step(Opcode::kMinimum, sum.in[0], sum.in[1]);
  sum.in = {step(Opcode::kSubtract, larger, smaller), sum.in[2]};
  emit_integer(decoder, std::move(sum));
}

// dp4a and dp2a add to c the products of a's four bytes, or two halves, with as many of b's bytes.
template <uint8_t kParts>
void decode_dot_product(Decoder& decoder) {
  decoder.expect_operands(4);
  const uint64_t first_byte = kParts == 2 && decoder.take_any({"lo", "hi"}) == "hi" ? 2 : 0;
  const Type part_of_a{take_integer_type(decoder).kind, 4 / kParts};
  const Type part_of_b{take_integer_type(decoder).kind, 1};
  const auto part = [&](size_t operand, Type type, uint64_t index) {
    Instruction extraction =
        decoder.graph().extract_field(decoder.read(operand, kU32), index * type.bytes * 8, type);
    extraction.is_free = true;
    return decoder.emit_temporary(extraction);
  };
  Operand sum = decoder.read(3, kU32);
  for (uint64_t i = 0; i < kParts; ++i) {
    sum = decoder.emit_temporary(
        {.opcode = Opcode::kMultiplyAdd,
         .in = {part(1, part_of_a, i), part(2, part_of_b, first_byte + i), sum},
         .type = kU32,
         .is_free = i != 0});
  }
  decoder.emit_copy(decoder.write(0), sum);
}

constexpr auto kIntegerMnemonics = std::to_array<Mnemonic>({
    {"add", decode_sum<Opcode::kAdd>},
    {"addc", decode_sum<Opcode::kAdd>},
    {"sub", decode_sum<Opcode::kSubtract>},
    {"subc", decode_sum<Opcode::kSubtract>},
    {"mul", decode_multiply},
    {"mul24", decode_multiply},
    {"mad", decode_multiply_add},
    {"mad24", decode_multiply_add},
    {"madc", decode_multiply_add},
    {"sad", decode_absolute_difference},
    {"dp4a", decode_dot_product<4>},
    {"dp2a", decode_dot_product<2>},
    {"div", decode_plain_integer<Opcode::kDivide, 2>},
    {"rem", decode_plain_integer<Opcode::kRemainder, 2>},
    {"neg", decode_plain_integer<Opcode::kNegate, 1>},
    {"abs", decode_plain_integer<Opcode::kAbsolute, 1>},
    {"min", decode_plain_integer<Opcode::kMinimum, 2>},
    {"max", decode_plain_integer<Opcode::kMaximum, 2>},
});

}  // namespace

std::span<const Mnemonic> integer_mnemonics() { return kIntegerMnemonics; }

}  // namespace warplab::sim
