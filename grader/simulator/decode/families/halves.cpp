// Half precision and bfloat16, singly or in pairs. Each number is widened to a double, which holds
// it exactly, and each result is rounded back once.
#include <algorithm>
#include <bit>

#include "simulator/decode/families/families.hpp"
#include "simulator/ir/lanes.hpp"

namespace warplab::sim {
namespace {

constexpr Type kF64{Type::kFloat, 8};
constexpr Type kHalfBits{Type::kUnsigned, 2};

struct HalfType {
  std::string_view name;
  size_t parts;
  Opcode widen;
  Opcode narrow;
  Opcode add;
};

constexpr auto kTypes = std::to_array<HalfType>({
    {"f16", 1, Opcode::kFromHalf, Opcode::kToHalf, Opcode::kAddHalves},
    {"f16x2", 2, Opcode::kFromHalf, Opcode::kToHalf, Opcode::kAddHalves},
    {"bf16", 1, Opcode::kFromBfloat, Opcode::kToBfloat, Opcode::kAddBfloats},
    {"bf16x2", 2, Opcode::kFromBfloat, Opcode::kToBfloat, Opcode::kAddBfloats},
});

const HalfType* half_type_named(std::string_view name) {
  const auto* found = std::ranges::find(kTypes, name, &HalfType::name);
  return found == kTypes.end() ? nullptr : found;
}

struct Operation {
  std::string_view name;
  size_t inputs;
  Opcode opcode;
};

constexpr auto kHalfOperations = std::to_array<Operation>({
    {"add", 2, Opcode::kFloatAdd},
    {"sub", 2, Opcode::kFloatSubtract},
    {"mul", 2, Opcode::kFloatMultiply},
    {"fma", 3, Opcode::kFusedMultiplyAdd},
    {"neg", 1, Opcode::kFloatNegate},
    {"abs", 1, Opcode::kFloatAbsolute},
    {"min", 2, Opcode::kFloatMinimum},
    {"max", 2, Opcode::kFloatMaximum},
    {"ex2", 1, Opcode::kExp2},
    {"tanh", 1, Opcode::kTanh},
});

// Emits one step of an expansion. Steps are free by default, so that the cost model counts the PTX
// instruction only once.
Operand emit_step(Decoder& decoder, Opcode opcode, std::vector<Operand> in, Type type,
                  bool is_free = true) {
  return decoder.emit_temporary(
      {.opcode = opcode, .in = std::move(in), .type = type, .is_free = is_free});
}

Operand read_part(Decoder& decoder, const HalfType& type, size_t operand, size_t part) {
  const Operand bits = decoder.emit_temporary(
      decoder.graph().extract_field(decoder.read(operand, kU32), part * 16, kHalfBits));
  return emit_step(decoder, type.widen, {bits}, kHalfBits);
}

void write_parts(Decoder& decoder, const HalfType& type, const std::vector<Operand>& values) {
  const Rounding mode = take_rounding(decoder);
  const Opcode clamp = decoder.take("sat")    ? Opcode::kSaturate
                       : decoder.take("relu") ? Opcode::kRelu
                                              : Opcode::kNone;
  ControlFlowGraph& graph = decoder.graph();
  Operand whole = graph.constant(0);
  for (size_t part = 0; part < values.size(); ++part) {
    const Operand value =
        clamp == Opcode::kNone ? values[part] : emit_step(decoder, clamp, {values[part]}, kF64);
    const Operand bits =
        emit_step(decoder, type.narrow, {value, graph.constant(static_cast<uint64_t>(mode))}, kF64,
                  part != 0);
    whole = decoder.emit_temporary(graph.insert_field(whole, bits, part * 16, kHalfBits));
  }
  decoder.emit_copy(decoder.write(0), whole);
}

// A double cannot hold every a * b + c of bfloats, or every 64-bit integer, and rounding twice can
// give the wrong result. Rounding to odd first (to the neighbour whose last bit is 1) avoids that.
Operand emit_rounded_to_odd(Decoder& decoder, Opcode opcode, const std::vector<Operand>& in,
                            Type type) {
  const auto rounded = [&](Rounding mode) {
    Instruction step{.opcode = opcode, .in = in, .type = type, .is_free = true};
    step.rounding = mode;
    return decoder.emit_temporary(step);
  };
  const Operand below = rounded(Rounding::kDown);
  const Operand is_odd =
      emit_step(decoder, Opcode::kAnd, {below, decoder.graph().constant(1)}, kU64);
  return emit_step(decoder, Opcode::kSelect, {below, rounded(Rounding::kUp), is_odd}, kU64);
}

void decode_arithmetic(Decoder& decoder, const HalfType& type) {
  const auto* operation = std::ranges::find(kHalfOperations, decoder.opcode(), &Operation::name);
  if (operation == kHalfOperations.end()) throw UnsupportedType();
  decoder.expect_operands(operation->inputs + 1);
  const bool keeps_nan = decoder.take("NaN");
  std::vector<Operand> results;
  for (size_t part = 0; part < type.parts; ++part) {
    std::vector<Operand> in;
    for (size_t i = 1; i <= operation->inputs; ++i) in.push_back(read_part(decoder, type, i, part));
    Operand result =
        operation->opcode == Opcode::kFusedMultiplyAdd && type.widen == Opcode::kFromBfloat
            ? emit_rounded_to_odd(decoder, operation->opcode, in, kF64)
            : emit_step(decoder, operation->opcode, in, kF64);
    if (keeps_nan && in.size() == 2) {
      const Operand nan = decoder.graph().constant(INT64_MAX);
      result = emit_step(decoder, Opcode::kSelect,
                         {nan, result, emit_step(decoder, Opcode::kUnordered, in, kF64)}, kU64);
    }
    results.push_back(result);
  }
  write_parts(decoder, type, results);
}

// For each part, "setp" yields a predicate, and "set" 1.0 or a field of ones.
void decode_comparison(Decoder& decoder, const HalfType& type) {
  decoder.expect_operands(3);
  const Instruction comparison = take_comparison(decoder, kF64);
  std::vector<Operand> holds;
  for (size_t part = 0; part < type.parts; ++part) {
    Instruction test = comparison;
    for (Operand& operand : test.in) operand = read_part(decoder, type, operand, part);
    holds.push_back(decoder.emit_temporary(test));
  }
  if (decoder.opcode() == "setp") {
    if (decoder.items(0).size() != type.parts) throw Unsupported("its results are malformed");
    for (size_t part = 0; part < type.parts; ++part)
      decoder.emit_copy(decoder.write(decoder.items(0)[part]), holds[part]);
  } else if (decoder.take(type.name)) {
    const Operand one = decoder.graph().constant(std::bit_cast<uint64_t>(1.0));
    const Operand zero = decoder.graph().constant(0);
    for (Operand& part : holds)
      part = emit_step(decoder, Opcode::kSelect, {one, zero, part}, kPredicate);
    write_parts(decoder, type, holds);
  } else {
    const Type result = decoder.take_type();
    if (result.kind == Type::kFloat) throw UnsupportedType();
    const Operand ones = decoder.graph().constant(low_bits(result.bytes * 8));
    const Operand filled =
        emit_step(decoder, Opcode::kFillHalves, {holds.front(), holds.back(), ones}, kPredicate);
    decoder.emit_copy(decoder.write(0), filled);
  }
}

void decode_conversion(Decoder& decoder, const HalfType& half, bool is_result) {
  const auto other = std::ranges::find_if(decoder.modifiers(), half_type_named);
  const HalfType* source = !is_result                           ? &half
                           : other != decoder.modifiers().end() ? half_type_named(*other)
                                                                : nullptr;
  if (is_result && source != nullptr) decoder.take(source->name);
  const Type plain = is_result && source != nullptr ? kF64 : decoder.take_type();
  decoder.expect_operands(half.parts + 1);
  if (!is_result)
    return emit_from_double(decoder, plain, read_part(decoder, half, 1, 0), decoder.write(0));

  // In the statement, the operand for the low half of a pair comes last.
  std::vector<Operand> values;
  for (size_t operand = half.parts; operand > 0; --operand) {
    if (source != nullptr) {
      values.push_back(read_part(decoder, *source, operand, 0));
    } else {
      const std::vector<Operand> in = {decoder.read(operand, plain)};
      const bool is_exact = plain.kind == Type::kFloat || plain.bytes < 8;
      values.push_back(is_exact ? emit_step(decoder, Opcode::kToDouble, in, plain)
                                : emit_rounded_to_odd(decoder, Opcode::kToDouble, in, plain));
    }
  }
  if (const Opcode round = take_integer_rounding(decoder); round != Opcode::kNone)
    values[0] = emit_step(decoder, round, {values[0]}, kF64);
  write_parts(decoder, half, values);
}

}  // namespace

bool decode_half(Decoder& decoder) {
  const std::span<const std::string_view> modifiers = decoder.modifiers();
  const auto named = std::ranges::find_if(modifiers, half_type_named);
  if (named == modifiers.end()) return false;
  const HalfType& type = *half_type_named(*named);
  const bool comes_first = std::none_of(modifiers.begin(), named, [](std::string_view name) {
    return ptx::type_named(name).has_value();
  });
  decoder.take(type.name);

  const std::string_view opcode = decoder.opcode();
  if (opcode == "cvt") {
    decode_conversion(decoder, type, comes_first);
  } else if (opcode == "set" || opcode == "setp") {
    decode_comparison(decoder, type);
  } else if ((opcode == "atom" || opcode == "red") && decoder.take("add")) {
    decoder.take("noftz");
    emit_atomic(decoder, type.add, type.parts == 1 ? kHalfBits : kU32);
  } else {
    decode_arithmetic(decoder, type);
  }
  return true;
}

}  // namespace warplab::sim
