// Comparisons and selection.
#include <cmath>

#include "simulator/decode/families/lanewise.hpp"

namespace warplab::sim {
namespace {

// The other comparisons are these with their operands swapped.
// clang-format off
struct Equal { template <class T> static bool of(T a, T b) { return a == b; } };
struct Unequal { template <class T> static bool of(T a, T b) { return a != b; } };
struct Less { template <class T> static bool of(T a, T b) { return a < b; } };
struct AtMost { template <class T> static bool of(T a, T b) { return a <= b; } };
struct Apart { template <class T> static bool of(T a, T b) { return a < b || b < a; } };
struct Ordered { template <class T> static bool of(T a, T b) { return !std::isunordered(a, b); } };
template <class Test>
struct Not { template <class T> static bool of(T a, T b) { return !Test::of(a, b); } };
// clang-format on

struct Comparison {
  std::string_view name;
  Handler (*pick)(Type);
  bool swapped = false;
};

constexpr auto kIntegerComparisons = std::to_array<Comparison>({
    {"eq", unsigned_handler<Equal>},
    {"ne", unsigned_handler<Unequal>},
    {"lt", integer_handler<Less>},
    {"le", integer_handler<AtMost>},
    {"gt", integer_handler<Less>, true},
    {"ge", integer_handler<AtMost>, true},
    {"lo", unsigned_handler<Less>},
    {"ls", unsigned_handler<AtMost>},
    {"hi", unsigned_handler<Less>, true},
    {"hs", unsigned_handler<AtMost>, true},
});

// Those that end in "u" also hold when an operand is NaN.
constexpr auto kFloatComparisons = std::to_array<Comparison>({
    {"eq", float_handler<Equal>},
    {"ne", float_handler<Apart>},
    {"lt", float_handler<Less>},
    {"le", float_handler<AtMost>},
    {"gt", float_handler<Less>, true},
    {"ge", float_handler<AtMost>, true},
    {"equ", float_handler<Not<Apart>>},
    {"neu", float_handler<Unequal>},
    {"ltu", float_handler<Not<AtMost>>, true},
    {"leu", float_handler<Not<Less>>, true},
    {"gtu", float_handler<Not<AtMost>>},
    {"geu", float_handler<Not<Less>>},
    {"num", float_handler<Ordered>},
    {"nan", float_handler<Not<Ordered>>},
});

uint64_t select(uint64_t a, uint64_t b, uint64_t choose_a) {
  return b ^ ((a ^ b) & (0 - (choose_a & 1)));
}

Instruction selection(Operand a, Operand b, Operand choose_a, Type type) {
  return {.run = lanewise<select>,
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
  if (result.bytes != 4) throw Unsupported("the simulator lacks it for this type");
  const Operand test = emit_comparison(decoder, decoder.take_type());
  const uint64_t truth = result.kind == Type::kFloat ? to_bits(1.0F) : UINT32_MAX;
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

template <int kClass, bool kIs>
struct IsOfClass {
  template <class T>
  static bool of(T a) {
    return (std::fpclassify(a) == kClass) == kIs;
  }
};

struct IsFinite {
  template <class T>
  static bool of(T a) {
    return std::isfinite(a);
  }
};

void decode_classify(Decoder& decoder) {
  const Type type = decoder.take_type();
  const Handler handler =
      decoder.take("finite")       ? float_handler<IsFinite>(type)
      : decoder.take("infinite")   ? float_handler<IsOfClass<FP_INFINITE, true>>(type)
      : decoder.take("notanumber") ? float_handler<IsOfClass<FP_NAN, true>>(type)
      : decoder.take("number")     ? float_handler<IsOfClass<FP_NAN, false>>(type)
                                   : throw Unsupported("it names no known class");
  decoder.emit(decoder.simple(handler, type, 1));
}

constexpr auto kOpcodes = std::to_array<Opcode>({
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
    return {.run = choice.pick(type),
            .in = {choice.swapped ? 2 : 1, choice.swapped ? 1 : 2},
            .type = type,
            .cost_class = type.bytes == 8 ? CostClass::kWide : CostClass::kSimple};
  }
  throw Unsupported("it names no comparison");
}

Instruction compare_equal(Operand a, Operand b, Type type) {
  return {.run = unsigned_handler<Equal>(type), .in = {a, b}, .type = type};
}

std::span<const Opcode> comparison_opcodes() { return kOpcodes; }

}  // namespace warplab::sim
