// Comparisons and selection.

#include <bit>

#include "simulator/decode/families/families.hpp"

namespace warplab::sim {
namespace {

struct Comparison {
  std::string_view name;
  Opcode opcode;
  bool swapped = false;
  bool is_unsigned = false;
};

constexpr auto kIntegerComparisons = std::to_array<Comparison>({
    {"eq", Opcode::kEqual},
    {"ne", Opcode::kNotEqual},
    {"lt", Opcode::kLess},
    {"le", Opcode::kLessOrEqual},
    {"gt", Opcode::kLess, true},
    {"ge", Opcode::kLessOrEqual, true},
    {"lo", Opcode::kLess, false, true},
    {"ls", Opcode::kLessOrEqual, false, true},
    {"hi", Opcode::kLess, true, true},
    {"hs", Opcode::kLessOrEqual, true, true},
});

// Those that end in "u" also hold when an operand is NaN.
constexpr auto kFloatComparisons = std::to_array<Comparison>({
    {"eq", Opcode::kEqual},
    {"ne", Opcode::kLessOrGreater},
    {"lt", Opcode::kLess},
    {"le", Opcode::kLessOrEqual},
    {"gt", Opcode::kLess, true},
    {"ge", Opcode::kLessOrEqual, true},
    {"equ", Opcode::kUnorderedOrEqual},
    {"neu", Opcode::kNotEqual},
    {"ltu", Opcode::kNotLessOrEqual, true},
    {"leu", Opcode::kNotLess, true},
    {"gtu", Opcode::kNotLessOrEqual},
    {"geu", Opcode::kNotLess},
    {"num", Opcode::kOrdered},
    {"nan", Opcode::kUnordered},
});

Instruction selection(Operand a, Operand b, Operand choose_a, Type type) {
  return {.opcode = Opcode::kSelect,
          .in = {a, b, choose_a},
          .type = type,
          .taint_rule = TaintRule::kSelect};
}

Operand emit_comparison(Decoder& decoder, Type type) {
  Instruction test = take_comparison(decoder, type);
  const Operand result = decoder.graph().new_register();
  test.out = {result};
  for (Operand& operand : test.in) operand = decoder.read(operand, type);
  emit_float(decoder, std::move(test), kPredicate);
  return result;
}

// "setp.lt.and p, a, b, c" is p = a < b && c.
Instruction combined(Decoder& decoder, std::string_view logic, Operand test) {
  if (logic.empty()) return copy_of(test);
  const Operand other = decoder.read(3, kPredicate);
  ControlFlowGraph& graph = decoder.graph();
  if (logic == "and") return selection(test, graph.constant(0), other, kPredicate);
  if (logic == "or") return selection(graph.constant(1), test, other, kPredicate);
  return selection(decoder.emit_temporary(negate_predicate(test)), test, other, kPredicate);
}

void decode_set_predicate(Decoder& decoder) {
  Operand test = emit_comparison(decoder, decoder.take_type());
  const std::string_view logic = decoder.take_any({"and", "or", "xor"});
  decoder.expect_operands(logic.empty() ? 3 : 4);
  std::vector<Instruction> results;
  for (const ptx::Operand& result : decoder.items(0)) {
    if (!results.empty()) test = decoder.emit_temporary(negate_predicate(test));
    results.push_back(copy_of(decoder.emit_temporary(combined(decoder, logic, test))));
    results.back().out = {decoder.write(result)};
  }
  for (Instruction& result : results) decoder.emit(std::move(result));
}

void decode_set(Decoder& decoder) {
  decoder.expect_operands(3);
  const Type result = decoder.take_type();
  if (result.bytes != 4) throw UnsupportedType();
  const Operand test = emit_comparison(decoder, decoder.take_type());
  const uint64_t truth = result.kind == Type::kFloat ? std::bit_cast<uint32_t>(1.0F) : UINT32_MAX;
  Instruction choice =
      selection(decoder.graph().constant(truth), decoder.graph().constant(0), test, result);
  choice.out = {decoder.write(0)};
  decoder.emit(std::move(choice));
}

void decode_select(Decoder& decoder) {
  decoder.expect_operands(4);
  const Type type = decoder.take_type();
  Instruction choice =
      selection(decoder.read(1, type), decoder.read(2, type), decoder.read(3, kPredicate), type);
  choice.out = {decoder.write(0)};
  decoder.emit(std::move(choice));
}

void decode_classify(Decoder& decoder) {
  const Opcode opcode = decoder.take("finite")       ? Opcode::kIsFinite
                        : decoder.take("infinite")   ? Opcode::kIsInfinite
                        : decoder.take("notanumber") ? Opcode::kUnordered
                        : decoder.take("number")     ? Opcode::kOrdered
                                                     : throw Unsupported("it names no known class");
  Instruction test = decoder.simple(opcode, decoder.take_type(), 1);
  if (opcode == Opcode::kUnordered || opcode == Opcode::kOrdered) test.in.push_back(test.in[0]);
  decoder.emit(std::move(test));
}

constexpr auto kComparisonMnemonics = std::to_array<Mnemonic>({
    {"setp", decode_set_predicate},
    {"set", decode_set},
    {"selp", decode_select},
    {"testp", decode_classify},
});

}  // namespace

Instruction take_comparison(Decoder& decoder, Type type) {
  std::span<const Comparison> choices = kIntegerComparisons;
  if (type.kind == Type::kFloat) choices = kFloatComparisons;
  for (const Comparison& choice : choices) {
    if (!decoder.take(choice.name)) continue;
    return {.opcode = choice.opcode,
            .in = {choice.swapped ? 2 : 1, choice.swapped ? 1 : 2},
            .type = choice.is_unsigned ? as_unsigned(type) : type};
  }
  throw Unsupported("it names no comparison");
}

std::span<const Mnemonic> comparison_mnemonics() { return kComparisonMnemonics; }

}  // namespace warplab::sim
