// Logic, shifts and bit fields.
#include <algorithm>

#include "simulator/decode/families/lanewise.hpp"

namespace warplab::sim {
namespace {

uint64_t bit_and(uint64_t a, uint64_t b) { return a & b; }
uint64_t bit_or(uint64_t a, uint64_t b) { return a | b; }
uint64_t bit_xor(uint64_t a, uint64_t b) { return a ^ b; }

// An amount beyond the width shifts everything out.
struct ShiftLeft {
  template <class T>
  static T of(T a, uint32_t amount) {
    return amount < kBitsIn<T> ? T(uint64_t{a} << amount) : 0;
  }
};

struct ShiftRight {
  template <class T>
  static T of(T a, uint32_t amount) {
    if (std::is_unsigned_v<T> && amount >= kBitsIn<T>) return 0;
    return T(a >> std::min(amount, kBitsIn<T> - 1));
  }
};

// Compilers shift by constants far more often, and one amount for all lanes vectorises.
template <class Shift>
struct ByConstant {
  template <class T>
  static void run(const Instruction& instruction, const Step& step) {
    const uint64_t* in = step.in(instruction.in[0]);
    const auto amount = static_cast<uint32_t>(step.in(instruction.in[1])[first_lane(step.mask)]);
    uint64_t* out = step.out(instruction.out[0]);
    for_each_lane(step.mask, step.width, [=](int lane) {
      out[lane] = to_bits(Shift::of(from_bits<T>(in[lane]), amount));
    });
  }
};

template <bool kLeft, bool kClamps>
uint32_t funnel_shift(uint32_t low, uint32_t high, uint32_t amount) {
  const uint64_t both = uint64_t{high} << 32 | low;
  amount = kClamps ? std::min(amount, 32U) : amount % 32;
  return static_cast<uint32_t>(kLeft ? both << amount >> 32 : both >> amount);
}

// clang-format off
struct CountOnes { template <class T> static uint32_t of(T a) { return std::popcount(a); } };
struct LeadingZeros { template <class T> static uint32_t of(T a) { return std::countl_zero(a); } };
// clang-format on

struct Reverse {
  template <class T>
  static T of(T a) {
    T reversed = 0;
    for (uint32_t bit = 0; bit < kBitsIn<T>; ++bit) reversed = T(reversed << 1 | (a >> bit & 1));
    return reversed;
  }
};

template <bool kAsShift>
struct HighestBit {
  template <class T>
  static uint32_t of(T a) {
    const auto magnitude = std::make_unsigned_t<T>(std::is_signed_v<T> && a <= T(-1) ? ~a : a);
    if (magnitude == 0) return UINT32_MAX;
    const uint32_t zeros = std::countl_zero(magnitude);
    return kAsShift ? zeros : kBitsIn<T> - 1 - zeros;
  }
};

struct ExtractBits {
  template <class T>
  static T of(T a, uint8_t start, uint8_t length) {
    if (length == 0) return 0;
    const T shifted = ShiftRight::of(a, start);
    const uint32_t spare = 64 - std::min<uint32_t>(length, 64);
    const uint64_t top = to_bits(shifted) << spare;
    return std::is_signed_v<T> ? T(static_cast<int64_t>(top) >> spare) : T(top >> spare);
  }
};

struct InsertBits {
  template <class T>
  static T of(T field, T whole, uint8_t start, uint8_t length) {
    const T mask = ShiftLeft::of(T(low_bits(length)), start);
    return T((whole & ~mask) | (ShiftLeft::of(field, start) & mask));
  }
};

uint32_t permute_bytes(uint32_t low, uint32_t high, uint32_t selectors) {
  const uint64_t bytes = uint64_t{high} << 32 | low;
  uint32_t result = 0;
  for (int i = 0; i < 4; ++i, selectors >>= 4) {
    const uint32_t byte = bytes >> (selectors & 7) * 8 & 0xff;
    result |= ((selectors & 8) != 0 ? (byte >> 7) * 0xff : byte) << 8 * i;
  }
  return result;
}

uint32_t look_up_logic(uint32_t a, uint32_t b, uint32_t c, uint32_t table) {
  uint32_t result = 0;
  for (int row = 0; row < 8; ++row) {
    if ((table >> row & 1) == 0) continue;
    result |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
  }
  return result;
}

void emit_moving(Decoder& decoder, Handler handler, Type type, size_t inputs, uint8_t data_inputs) {
  Instruction instruction = decoder.simple(handler, type, inputs);
  instruction.taint_rule = TaintRule::kMoved;
  instruction.data_inputs = data_inputs;
  decoder.emit(std::move(instruction));
}

template <auto kApply, TaintRule kTaintRule>
void decode_logic(Decoder& decoder) {
  Instruction instruction = decoder.simple(lanewise<kApply>, decoder.take_type(), 2);
  instruction.taint_rule = kTaintRule;
  decoder.emit(std::move(instruction));
}

void decode_not(Decoder& decoder) {
  const Type type = decoder.take_type();
  Instruction instruction = decoder.simple(lanewise<bit_xor>, type, 1);
  instruction.in.push_back(decoder.graph().constant(type == kPredicate ? 1 : UINT64_MAX));
  instruction.taint_rule = TaintRule::kXor;
  if (type == kPredicate) instruction.cost_class = CostClass::kFree;
  decoder.emit(std::move(instruction));
}

template <class Shift, class... Types>
void decode_shift(Decoder& decoder) {
  const Type type = decoder.take_type();
  const bool by_constant = decoder.operand(2).form == ptx::Operand::kInteger;
  const Handler handler = with_type<Types...>(type, [&]<class T>(T) -> Handler {
    return by_constant ? ByConstant<Shift>::template run<T> : lanewise<&Shift::template of<T>>;
  });
  emit_moving(decoder, handler, type, 2, 1);
}

void decode_funnel_shift(Decoder& decoder) {
  const bool left = decoder.take_any({"l", "r"}) == "l";
  const bool clamps = decoder.take_any({"clamp", "wrap"}) == "clamp";
  constexpr std::array<Handler, 4> kHandlers = {
      lanewise<funnel_shift<false, false>>, lanewise<funnel_shift<false, true>>,
      lanewise<funnel_shift<true, false>>, lanewise<funnel_shift<true, true>>};
  emit_moving(decoder, kHandlers[(left ? 2 : 0) + (clamps ? 1 : 0)], decoder.take_type(), 3, 2);
}

template <class Operation>
void decode_count(Decoder& decoder) {
  const Type type = decoder.take_type();
  decoder.emit(decoder.simple(unsigned_handler<Operation>(type), type, 1));
}

void decode_find(Decoder& decoder) {
  const Type type = decoder.take_type();
  const Handler handler = decoder.take("shiftamt") ? integer_handler<HighestBit<true>>(type)
                                                   : integer_handler<HighestBit<false>>(type);
  decoder.emit(decoder.simple(handler, type, 1));
}

template <Handler (*kPick)(Type), size_t kInputs, uint8_t kDataInputs>
void decode_field(Decoder& decoder) {
  const Type type = decoder.take_type();
  emit_moving(decoder, kPick(type), type, kInputs, kDataInputs);
}

void decode_permute(Decoder& decoder) {
  emit_moving(decoder, lanewise<permute_bytes>, decoder.take_type(), 3, 2);
}

void decode_lookup(Decoder& decoder) {
  decoder.emit(decoder.simple(lanewise<look_up_logic>, decoder.take_type(), 4));
}

uint64_t invert(bool a) { return a ? 0 : 1; }

constexpr auto kOpcodes = std::to_array<Opcode>({
    {"and", decode_logic<bit_and, TaintRule::kAnd>},
    {"or", decode_logic<bit_or, TaintRule::kOr>},
    {"xor", decode_logic<bit_xor, TaintRule::kXor>},
    {"not", decode_not},
    {"lop3", decode_lookup},
    {"shl", decode_shift<ShiftLeft, uint32_t, uint64_t, uint16_t>},
    {"shr", decode_shift<ShiftRight, uint32_t, int32_t, uint64_t, int64_t, uint16_t, int16_t>},
    {"shf", decode_funnel_shift},
    {"popc", decode_count<CountOnes>},
    {"clz", decode_count<LeadingZeros>},
    {"bfind", decode_find},
    {"brev", decode_field<unsigned_handler<Reverse>, 1, 1>},
    {"bfe", decode_field<integer_handler<ExtractBits>, 3, 1>},
    {"bfi", decode_field<unsigned_handler<InsertBits>, 4, 2>},
    {"prmt", decode_permute},
});

}  // namespace

Instruction negate_predicate(Operand predicate) {
  return {.run = lanewise<invert>,
          .in = {predicate},
          .type = kPredicate,
          .cost_class = CostClass::kFree};
}

std::span<const Opcode> bit_opcodes() { return kOpcodes; }

}  // namespace warplab::sim
