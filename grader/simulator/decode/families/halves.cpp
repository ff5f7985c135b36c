// Half precision and bfloat16, singly or in pairs. Each number is widened to a double, which holds
// it exactly, and each result is rounded back once.
#include <algorithm>
#include <cstring>

#include "simulator/decode/families/lanewise.hpp"
#include "simulator/exec/addressing.hpp"

namespace warplab::sim {
namespace {

constexpr Type kDouble{Type::kFloat, 8};
constexpr Type kHalfBits{Type::kUnsigned, 2};

enum class Rounding : uint8_t { kNearest, kTowardZero, kDown, kUp };

double to_whole(double value, Rounding mode) {
  if (mode == Rounding::kNearest) return std::nearbyint(value);
  if (mode == Rounding::kTowardZero) return std::trunc(value);
  return mode == Rounding::kDown ? std::floor(value) : std::ceil(value);
}

template <int kFractionBits>
struct Format {
  static constexpr int kOne = 1 << kFractionBits;
  static constexpr int kSign = 0x8000;
  static constexpr int kInfinity = kSign - kOne;
  static constexpr int kLeastExponent = 2 - kSign / kOne / 2;

  static double widen(uint16_t bits) {
    const int magnitude = bits & ~kSign;
    if (magnitude > kInfinity) return NAN;
    const int steps = std::max(magnitude / kOne - 1, 0);
    const double value =
        magnitude == kInfinity
            ? HUGE_VAL
            : std::ldexp(magnitude - steps * kOne, kLeastExponent + steps - kFractionBits);
    return (bits & kSign) != 0 ? -value : value;
  }

  static uint16_t narrow(double value, Rounding mode) {
    if (std::isnan(value)) return kSign - 1;
    const int sign = std::signbit(value) ? kSign : 0;
    if (std::isinf(value)) return sign | kInfinity;
    const int exponent = std::max(std::ilogb(value), kLeastExponent);
    const auto significand =
        static_cast<int>(std::fabs(to_whole(std::ldexp(value, kFractionBits - exponent), mode)));
    const bool may_overflow =
        mode == Rounding::kNearest || mode == (sign != 0 ? Rounding::kDown : Rounding::kUp);
    return sign | std::min((exponent - kLeastExponent) * kOne + significand,
                           may_overflow ? kInfinity : kInfinity - 1);
  }

  static void add_atomically(const Access& access) {
    const uint64_t* in = access.step.in(access.instruction.in[1]);
    bool changed = false;
    for (const int lane : LanesOf(access.mask)) {
      std::byte* place = access.region.bytes.data() + access.offsets[lane];
      uint64_t old = 0;
      uint64_t sum = 0;
      std::memcpy(&old, place, access.instruction.type.bytes);
      for (int shift = 0; shift < access.instruction.type.bytes * 8; shift += 16)
        sum |= uint64_t{narrow(widen(old >> shift) + widen(in[lane] >> shift), Rounding::kNearest)}
               << shift;
      std::memcpy(place, &sum, access.instruction.type.bytes);
      changed |= sum != old;
      access.step.out(access.instruction.out[0])[lane] = old;
    }
    if (changed) note_change(access);
  }
};

struct HalfType {
  std::string_view name;
  size_t parts;
  Handler widen;
  Handler narrow;
  Handler add_atomically;
};

template <class Numbers>
constexpr HalfType half_type(std::string_view name, size_t parts) {
  return {name, parts, lanewise<Numbers::widen>, lanewise<Numbers::narrow>,
          run_access<Numbers::add_atomically>};
}

constexpr std::array kTypes = {half_type<Format<10>>("f16", 1), half_type<Format<10>>("f16x2", 2),
                               half_type<Format<7>>("bf16", 1), half_type<Format<7>>("bf16x2", 2)};

const HalfType* half_type_named(std::string_view name) {
  const auto* found = std::ranges::find(kTypes, name, &HalfType::name);
  return found == kTypes.end() ? nullptr : found;
}

double add(double a, double b) { return a + b; }
double subtract(double a, double b) { return a - b; }
double multiply(double a, double b) { return a * b; }
double fused(double a, double b, double c) { return std::fma(a, b, c); }
double negate(double a) { return -a; }
double magnitude(double a) { return std::fabs(a); }
double least(double a, double b) { return std::fmin(a, b); }
double most(double a, double b) { return std::fmax(a, b); }
double power_of_two(double a) { return std::exp2(a); }
double saturate(double a) { return a > 1 ? 1 : a > 0 ? a : 0; }
double rectify(double a) { return a < 0 ? 0 : a; }
double truth(bool holds) { return holds ? 1 : 0; }

struct Operation {
  std::string_view opcode;
  size_t inputs;
  Handler run;
};

constexpr auto kOperations = std::to_array<Operation>({
    {"add", 2, lanewise<add>},
    {"sub", 2, lanewise<subtract>},
    {"mul", 2, lanewise<multiply>},
    {"fma", 3, lanewise<fused>},
    {"neg", 1, lanewise<negate>},
    {"abs", 1, lanewise<magnitude>},
    {"min", 2, lanewise<least>},
    {"max", 2, lanewise<most>},
    {"ex2", 1, lanewise<power_of_two>},
});

// Only the steps that stand for the instruction itself are given a cost.
Operand emit_step(Decoder& decoder, Handler run, std::vector<Operand> in, Type type,
                  CostClass cost_class = CostClass::kFree) {
  return decoder.emit_temporary(
      {.run = run, .in = std::move(in), .type = type, .cost_class = cost_class});
}

Operand read_part(Decoder& decoder, const HalfType& type, size_t operand, size_t part) {
  const Operand bits = decoder.emit_temporary(
      extract_field(decoder.read(operand, kU32), decoder.graph().constant(part * 16), kHalfBits));
  return emit_step(decoder, type.widen, {bits}, kHalfBits);
}

void write_result(Decoder& decoder, Operand value) {
  decoder.emit(rewritten({}, copy_of(value), decoder.write(0)));
}

void write_parts(Decoder& decoder, const HalfType& type, const std::vector<Operand>& values) {
  const Rounding mode = decoder.take("rz")   ? Rounding::kTowardZero
                        : decoder.take("rm") ? Rounding::kDown
                        : decoder.take("rp") ? Rounding::kUp
                                             : Rounding::kNearest;
  decoder.take_any({"rn", "approx"});
  const Handler clamp = decoder.take("sat")    ? lanewise<saturate>
                        : decoder.take("relu") ? lanewise<rectify>
                                               : nullptr;
  ControlFlowGraph& graph = decoder.graph();
  Operand whole = graph.constant(0);
  for (size_t part = 0; part < values.size(); ++part) {
    const Operand value =
        clamp == nullptr ? values[part] : emit_step(decoder, clamp, {values[part]}, kDouble);
    const Operand bits =
        emit_step(decoder, type.narrow, {value, graph.constant(static_cast<uint64_t>(mode))},
                  kDouble, part == 0 ? CostClass::kSimple : CostClass::kFree);
    whole = decoder.emit_temporary(insert_field(whole, bits, graph.constant(part * 16), kHalfBits));
  }
  write_result(decoder, whole);
}

void decode_arithmetic(Decoder& decoder, const HalfType& type) {
  const auto* operation = std::ranges::find(kOperations, decoder.opcode(), &Operation::opcode);
  if (operation == kOperations.end()) throw Unsupported("the simulator lacks it for this type");
  decoder.expect_operands(operation->inputs + 1);
  std::vector<Operand> results;
  for (size_t part = 0; part < type.parts; ++part) {
    std::vector<Operand> in;
    for (size_t i = 1; i <= operation->inputs; ++i) in.push_back(read_part(decoder, type, i, part));
    results.push_back(emit_step(decoder, operation->run, in, kDouble));
  }
  write_parts(decoder, type, results);
}

uint64_t fill_parts(bool low, bool high, uint64_t ones) {
  return (low ? ones & 0xffff : 0) | (high ? ones & 0xffff0000 : 0);
}

// For each part, "setp" yields a predicate, and "set" 1.0 or a field of ones.
void decode_comparison(Decoder& decoder, const HalfType& type) {
  decoder.expect_operands(3);
  const Instruction comparison = take_comparison(decoder, kDouble);
  std::vector<Operand> holds;
  for (size_t part = 0; part < type.parts; ++part) {
    Instruction test = comparison;
    for (Operand& operand : test.in) operand = read_part(decoder, type, operand, part);
    holds.push_back(decoder.emit_temporary(test));
  }
  if (decoder.opcode() == "setp") {
    if (decoder.items(0).size() != type.parts) throw Unsupported("its results are malformed");
    for (size_t part = 0; part < type.parts; ++part)
      decoder.emit(rewritten({}, copy_of(holds[part]), decoder.write(decoder.items(0)[part])));
  } else if (decoder.take(type.name)) {
    for (Operand& part : holds) part = emit_step(decoder, lanewise<truth>, {part}, kPredicate);
    write_parts(decoder, type, holds);
  } else {
    const Type result = decoder.take_type();
    if (result.kind == Type::kFloat) throw Unsupported("the simulator lacks it for this type");
    const Operand ones = decoder.graph().constant(low_bits(result.bytes * 8));
    write_result(decoder, emit_step(decoder, lanewise<fill_parts>,
                                    {holds.front(), holds.back(), ones}, kPredicate));
  }
}

void decode_conversion(Decoder& decoder, const HalfType& half, bool is_result) {
  const auto other = std::ranges::find_if(decoder.modifiers(), half_type_named);
  const HalfType* source = !is_result                           ? &half
                           : other != decoder.modifiers().end() ? half_type_named(*other)
                                                                : nullptr;
  if (is_result && source != nullptr) decoder.take(source->name);
  const Type plain = is_result && source != nullptr ? kDouble : decoder.take_type();
  decoder.expect_operands(half.parts + 1);
  if (!is_result)
    return emit_from_double(decoder, plain, read_part(decoder, half, 1, 0), decoder.write(0));

  // The low part of a pair is written last.
  std::vector<Operand> values;
  for (size_t operand = half.parts; operand > 0; --operand) {
    values.push_back(source != nullptr ? read_part(decoder, *source, operand, 0)
                                       : emit_step(decoder, to_double(plain),
                                                   {decoder.read(operand, plain)}, plain));
  }
  if (const Handler round = take_whole_rounding(decoder, kDouble))
    values[0] = emit_step(decoder, round, {values[0]}, kDouble);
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
    emit_atomic(decoder, "add", type.add_atomically, type.parts == 1 ? kHalfBits : kU32);
  } else {
    decode_arithmetic(decoder, type);
  }
  return true;
}

}  // namespace warplab::sim
