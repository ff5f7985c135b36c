// Calls to the math functions that NVIDIA's libdevice would supply.
#include "simulator/ir/math_functions.hpp"

#include <algorithm>

#include "simulator/decode/families/families.hpp"

namespace warplab::sim {
namespace {

struct AsInstruction {
  std::string_view name;
  size_t arguments;
  Opcode opcode;
};

constexpr auto kInstructions = std::to_array<AsInstruction>({
    {"fma", 3, Opcode::kFusedMultiplyAdd},
    {"fabs", 1, Opcode::kFloatAbsolute},
    {"fmin", 2, Opcode::kFloatMinimum},
    {"fmax", 2, Opcode::kFloatMaximum},
    {"sqrt", 1, Opcode::kSquareRoot},
    {"rsqrt", 1, Opcode::kInverseSquareRoot},
    {"floor", 1, Opcode::kRoundDown},
    {"ceil", 1, Opcode::kRoundUp},
    {"trunc", 1, Opcode::kRoundTowardZero},
    {"rint", 1, Opcode::kRoundToNearest},
    {"nearbyint", 1, Opcode::kRoundToNearest},
});

bool emit_as(Decoder& decoder, std::string_view name, uint8_t bytes, Instruction call) {
  call.op = Op::kCompute;
  call.type = {Type::kFloat, bytes};
  const auto is_it = [&](const auto& known) {
    return known.name == name && known.arguments == call.in.size();
  };
  const std::span<const MathFunction> functions = math_functions();
  if (const auto* own = std::ranges::find_if(kInstructions, is_it); own != kInstructions.end()) {
    call.opcode = own->opcode;
  } else if (const auto found = std::ranges::find_if(functions, is_it); found != functions.end()) {
    call.opcode = Opcode::kMathFunction;
    call.in.resize(2, decoder.graph().constant(0));
    call.in.push_back(decoder.graph().constant(found - functions.begin()));
  } else {
    return false;
  }
  decoder.emit(std::move(call));
  return true;
}

}  // namespace

bool emit_math_function(Decoder& decoder, const std::string& name, const Instruction& call) {
  constexpr std::string_view kPrefix = "__nv_";
  if (!name.starts_with(kPrefix) || call.out.size() != 1) return false;
  const std::string_view stem = std::string_view(name).substr(kPrefix.size());
  if (emit_as(decoder, stem, 8, call)) return true;
  return stem.ends_with('f') && emit_as(decoder, stem.substr(0, stem.size() - 1), 4, call);
}

}  // namespace warplab::sim
