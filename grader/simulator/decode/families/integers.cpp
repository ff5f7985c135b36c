// Integer arithmetic.
#include "simulator/decode/families/families.hpp"

namespace warplab::sim {
namespace {

Type take_integer_type(Decoder& decoder) {
  const Type type = decoder.take_type();
  if (type.kind == Type::kFloat) throw Unsupported("the simulator has no half precision");
  return type;
}

void emit_costed(Decoder& decoder, Instruction instruction) {
  for (const Opcode carries : {Opcode::kAdd, Opcode::kSubtract, Opcode::kNegate, Opcode::kMultiply,
                               Opcode::kMultiplyAdd}) {
    if (instruction.opcode == carries) instruction.taint_rule = TaintRule::kUpward;
  }
  if (instruction.type.bytes == 8) instruction.cost_class = CostClass::kWide;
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
  decoder.emit(rewritten({}, copy_of(value), decoder.write(0)));
}

template <Opcode kOpcode>
void decode_sum(Decoder& decoder) {
  Instruction sum = decoder.simple(kOpcode, take_integer_type(decoder), 2);
  const bool sets_carry = decoder.take("cc");
  if (sets_carry || decoder.opcode().ends_with('c'))
    return emit_with_carry(decoder, std::move(sum), kOpcode == Opcode::kSubtract, sets_carry);
  emit_costed(decoder, std::move(sum));
}

// The part of a product that the statement wants, alone and with an addend.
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
  emit_costed(decoder, decoder.simple(take_product(decoder).first, type, 2));
}

void decode_multiply_add(Decoder& decoder) {
  const Type type = take_integer_type(decoder);
  const auto [alone, with_addend] = take_product(decoder);
  const bool sets_carry = decoder.take("cc");
  if (!sets_carry && decoder.opcode() != "madc")
    return emit_costed(decoder, decoder.simple(with_addend, type, 3));
  Instruction product = decoder.simple(alone, type, 3);
  const Operand addend = product.in.back();
  product.in.pop_back();
  emit_with_carry(decoder, {.in = {decoder.emit_temporary(product), addend}, .type = type}, false,
                  sets_carry);
}

template <Opcode kOpcode>
void decode_division(Decoder& decoder) {
  const Type type = take_integer_type(decoder);
  Instruction division = decoder.simple(kOpcode, type, 2);
  division.cost_class = !is_register(division.in[1]) ? CostClass::kWide
                        : type.bytes == 8            ? CostClass::kWideDivide
                                                     : CostClass::kDivide;
  decoder.emit(std::move(division));
}

template <Opcode kOpcode, size_t kInputs>
void decode_plain(Decoder& decoder) {
  emit_costed(decoder, decoder.simple(kOpcode, take_integer_type(decoder), kInputs));
}

constexpr auto kMnemonics = std::to_array<Mnemonic>({
    {"add", decode_sum<Opcode::kAdd>},
    {"addc", decode_sum<Opcode::kAdd>},
    {"sub", decode_sum<Opcode::kSubtract>},
    {"subc", decode_sum<Opcode::kSubtract>},
    {"mul", decode_multiply},
    {"mul24", decode_multiply},
    {"mad", decode_multiply_add},
    {"mad24", decode_multiply_add},
    {"madc", decode_multiply_add},
    {"div", decode_division<Opcode::kDivide>},
    {"rem", decode_division<Opcode::kRemainder>},
    {"neg", decode_plain<Opcode::kNegate, 1>},
    {"abs", decode_plain<Opcode::kAbsolute, 1>},
    {"min", decode_plain<Opcode::kMinimum, 2>},
    {"max", decode_plain<Opcode::kMaximum, 2>},
});

}  // namespace

std::span<const Mnemonic> integer_mnemonics() { return kMnemonics; }

}  // namespace warplab::sim
