// Floating-point arithmetic. The approximate instructions are computed in full precision.
#include <cfenv>
#include <cmath>
#include <limits>

#include "simulator/decode/families/lanewise.hpp"

namespace warplab::sim {
namespace {

// clang-format off
struct Add { template <class T> static T of(T a, T b) { return a + b; } };
struct Subtract { template <class T> static T of(T a, T b) { return a - b; } };
struct Multiply { template <class T> static T of(T a, T b) { return a * b; } };
struct Divide { template <class T> static T of(T a, T b) { return a / b; } };
struct Fused { template <class T> static T of(T a, T b, T c) { return std::fma(a, b, c); } };
struct Negate { template <class T> static T of(T a) { return -a; } };
struct Magnitude { template <class T> static T of(T a) { return std::fabs(a); } };
struct CopySign { template <class T> static T of(T a, T b) { return std::copysign(b, a); } };
struct Reciprocal { template <class T> static T of(T a) { return 1 / a; } };
struct Root { template <class T> static T of(T a) { return std::sqrt(a); } };
struct InverseRoot { template <class T> static T of(T a) { return 1 / std::sqrt(a); } };
struct Sine { template <class T> static T of(T a) { return std::sin(a); } };
struct Cosine { template <class T> static T of(T a) { return std::cos(a); } };
struct Tanh { template <class T> static T of(T a) { return std::tanh(a); } };
struct Log2 { template <class T> static T of(T a) { return std::log2(a); } };
struct Exp2 { template <class T> static T of(T a) { return std::exp2(a); } };
struct Saturate { template <class T> static T of(T a) { return a > 1 ? 1 : a > 0 ? a : 0; } };
// clang-format on

// A NaN loses to a number, and -0 is less than +0.
template <bool kLarger>
struct Extreme {
  template <class T>
  static T of(T a, T b) {
    if (std::isnan(a) || std::isnan(b)) return std::isnan(a) ? b : a;
    const bool a_is_less = a < b || (a == b && std::signbit(a));
    return a_is_less == kLarger ? b : a;
  }
};

struct FlushSubnormal {
  template <class T>
  static T of(T a) {
    return std::fabs(a) < std::numeric_limits<T>::min() ? std::copysign(T{0}, a) : a;
  }
};

template <int kMode>
void with_rounding(const Instruction& instruction, const Step& step) {
  std::fesetround(kMode);
  instruction.inner(instruction, step);
  std::fesetround(FE_TONEAREST);
}

void apply_rounding(Decoder& decoder, Instruction& instruction) {
  const std::string_view mode = decoder.take_any({"rn", "rz", "rm", "rp", "approx", "full"});
  const Handler wrapper = mode == "rz"   ? with_rounding<FE_TOWARDZERO>
                          : mode == "rm" ? with_rounding<FE_DOWNWARD>
                          : mode == "rp" ? with_rounding<FE_UPWARD>
                                         : nullptr;
  if (wrapper != nullptr) instruction.inner = std::exchange(instruction.run, wrapper);
}

template <class Operation>
Instruction adjustment(Operand value, Type type) {
  return {.run = float_handler<Operation>(type),
          .in = {value},
          .type = type,
          .cost_class = CostClass::kFree};
}

template <class Operation, size_t kInputs, CostClass kCostClass = CostClass::kSimple>
void decode(Decoder& decoder) {
  const Type type = decoder.take_type();
  Instruction instruction = decoder.simple(float_handler<Operation>(type), type, kInputs);
  instruction.cost_class = kCostClass;
  emit_float(decoder, std::move(instruction), type);
}

constexpr auto kOpcodes = std::to_array<Opcode>({
    {"add", decode<Add, 2>},
    {"sub", decode<Subtract, 2>},
    {"mul", decode<Multiply, 2>},
    {"fma", decode<Fused, 3>},
    {"mad", decode<Fused, 3>},
    {"div", decode<Divide, 2, CostClass::kDivide>},
    {"neg", decode<Negate, 1>},
    {"abs", decode<Magnitude, 1>},
    {"copysign", decode<CopySign, 2>},
    {"min", decode<Extreme<false>, 2>},
    {"max", decode<Extreme<true>, 2>},
    {"rcp", decode<Reciprocal, 1, CostClass::kSpecial>},
    {"sqrt", decode<Root, 1, CostClass::kSpecial>},
    {"rsqrt", decode<InverseRoot, 1, CostClass::kSpecial>},
    {"sin", decode<Sine, 1, CostClass::kSpecial>},
    {"cos", decode<Cosine, 1, CostClass::kSpecial>},
    {"tanh", decode<Tanh, 1, CostClass::kSpecial>},
    {"lg2", decode<Log2, 1, CostClass::kSpecial>},
    {"ex2", decode<Exp2, 1, CostClass::kSpecial>},
});

}  // namespace

void emit_float(Decoder& decoder, Instruction instruction, Type result) {
  apply_rounding(decoder, instruction);
  const bool flushes = decoder.take("ftz");
  if (flushes && instruction.type.kind == Type::kFloat) {
    for (Operand& operand : instruction.in) {
      operand = decoder.emit_temporary(adjustment<FlushSubnormal>(operand, instruction.type));
    }
  }
  const Operand out = instruction.out[0];
  decoder.emit(instruction);
  if (result.kind != Type::kFloat) return;
  if (flushes) decoder.emit(rewritten(instruction, adjustment<FlushSubnormal>(out, result), out));
  if (decoder.take("sat"))
    decoder.emit(rewritten(instruction, adjustment<Saturate>(out, result), out));
}

std::span<const Opcode> float_opcodes() { return kOpcodes; }

}  // namespace warplab::sim
