// Turns a function of one lane's values into the handler of an instruction.
#pragma once

#include <bit>
#include <cmath>
#include <type_traits>

#include "simulator/decode/families/families.hpp"
#include "simulator/exec/step.hpp"

namespace warplab::sim {

constexpr Type kU32{Type::kUnsigned, 4};
constexpr Type kU64{Type::kUnsigned, 8};
constexpr Type kPredicate{Type::kPredicate, 1};

template <typename T>
T from_bits(uint64_t bits) {
  if constexpr (std::is_same_v<T, float>)
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  else if constexpr (std::is_same_v<T, double>)
    return std::bit_cast<double>(bits);
  else if constexpr (std::is_same_v<T, bool>)
    return (bits & 1) != 0;
  else
    return static_cast<T>(bits);
}

// Signed values are extended by their sign, the others by zeros. As on NVIDIA's cards, a float NaN
// always comes out with the same bits.
template <typename T>
uint64_t to_bits(T value) {
  if constexpr (std::is_same_v<T, float>)
    return std::isnan(value) ? 0x7fffffff : std::bit_cast<uint32_t>(value);
  else if constexpr (std::is_same_v<T, double>)
    return std::bit_cast<uint64_t>(value);
  else
    return static_cast<uint64_t>(value);  // NOLINT(bugprone-signed-char-misuse)
}

template <auto Apply, typename Result, typename... Inputs, size_t... I>
void apply_to_lanes(const Instruction& instruction, const Step& step,
                    Result (* /*signature*/)(Inputs...), std::index_sequence<I...> /*positions*/) {
  const std::array<const uint64_t*, sizeof...(I)> in = {step.in(instruction.in[I])...};
  uint64_t* out = step.out(instruction.out[0]);
  for_each_lane(step.mask, step.width,
                [=](int lane) { out[lane] = to_bits(Apply(from_bits<Inputs>(in[I][lane])...)); });
}

template <typename Result, typename... Inputs>
constexpr auto positions_of(Result (* /*signature*/)(Inputs...)) {
  return std::index_sequence_for<Inputs...>{};
}

template <auto Apply>
void lanewise(const Instruction& instruction, const Step& step) {
  apply_to_lanes<Apply>(instruction, step, Apply, positions_of(Apply));
}

// Calls `choose` with a value of whichever of the candidate types `type` names. The bit and
// predicate types count as unsigned.
template <typename Candidate, typename... Others, typename Choose>
auto with_type(Type type, Choose choose) {
  const bool matches =
      type.bytes == sizeof(Candidate) &&
      (type.kind == Type::kFloat) == std::is_floating_point_v<Candidate> &&
      (type.kind == Type::kFloat || (type.kind == Type::kSigned) == std::is_signed_v<Candidate>);
  if (matches) return choose(Candidate{});
  if constexpr (sizeof...(Others) != 0)
    return with_type<Others...>(type, choose);
  else
    throw Unsupported("the simulator lacks it for this type");
}

// The same bits, for operations that do not care what they mean.
constexpr Type as_unsigned(Type type) { return {Type::kUnsigned, type.bytes}; }

// An operation is a struct with a function template `of`. These pick its handler for a type.
template <typename Operation, typename... Candidates>
Handler handler_for(Type type) {
  return with_type<Candidates...>(
      type, []<typename T>(T) -> Handler { return lanewise<&Operation::template of<T>>; });
}

template <typename Operation>
Handler unsigned_handler(Type type) {
  return handler_for<Operation, uint32_t, uint64_t, uint16_t>(as_unsigned(type));
}

template <typename Operation>
Handler integer_handler(Type type) {
  return handler_for<Operation, int32_t, uint32_t, int64_t, uint64_t, int16_t, uint16_t>(type);
}

template <typename Operation>
Handler float_handler(Type type) {
  return handler_for<Operation, float, double>(type);
}

template <typename Choose>
auto with_any_integer(Type type, Choose choose) {
  return with_type<int32_t, uint32_t, int64_t, uint64_t, int16_t, uint16_t, int8_t, uint8_t>(
      type, choose);
}

// How a value of `type` lies in memory: only integers are extended by their sign.
constexpr Type as_stored(Type type) {
  return type.kind == Type::kSigned ? type : as_unsigned(type);
}

template <typename T>
constexpr uint32_t kBitsIn = sizeof(T) * 8;

}  // namespace warplab::sim
