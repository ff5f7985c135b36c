// Integer arithmetic. It wraps, and division by zero gives what NVIDIA's cards give: all ones.
#include "simulator/decode/families/lanewise.hpp"

namespace warplab::sim {
namespace {

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

template <typename T>
using Long = std::conditional_t<std::is_signed_v<T>, int64_t, uint64_t>;

// Wide enough for the product of two T.
template <typename T>
using Product = std::conditional_t<sizeof(T) < 8, Long<T>,
                                   std::conditional_t<std::is_signed_v<T>, Int128, Uint128>>;

// Unsigned, and too wide for C++ to promote it to int.
template <typename T>
using Wrapping = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

// clang-format off
struct Add { template <class T> static T of(T a, T b) { return T(a + b); } };
struct Subtract { template <class T> static T of(T a, T b) { return T(a - b); } };
struct Negate { template <class T> static T of(T a) { return T(0 - a); } };
struct Minimum { template <class T> static T of(T a, T b) { return b < a ? b : a; } };
struct Maximum { template <class T> static T of(T a, T b) { return a < b ? b : a; } };
// clang-format on

struct Magnitude {
  template <class T>
  static T of(T a) {
    return a > 0 ? a : T(0 - Wrapping<T>(a));
  }
};

struct LowProduct {
  template <class T>
  static T of(T a, T b) {
    return T(Wrapping<T>(a) * Wrapping<T>(b));
  }
};

struct HighProduct {
  template <class T>
  static T of(T a, T b) {
    return T(Product<T>(a) * Product<T>(b) >> kBitsIn<T>);
  }
};

struct WideProduct {
  template <class T>
  static Long<T> of(T a, T b) {
    return Long<T>(a) * Long<T>(b);
  }
};

struct Product24 {
  template <class T>
  static T of(T a, T b) {
    return LowProduct::of<T>(T(uint32_t(a) << 8) >> 8, T(uint32_t(b) << 8) >> 8);
  }
};

template <class Multiply>
struct PlusAddend {
  template <class T>
  static uint64_t of(T a, T b, uint64_t c) {
    return to_bits(Multiply::of(a, b)) + c;
  }
};

struct Quotient {
  template <class T>
  static T of(T a, T b) {
    if (b == 0) return T(-1);
    return std::is_signed_v<T> && b == T(-1) ? T(0 - Wrapping<T>(a)) : T(a / b);
  }
};

struct Remainder {
  template <class T>
  static T of(T a, T b) {
    if (b == 0) return T(-1);
    return std::is_signed_v<T> && b == T(-1) ? T(0) : T(a % b);
  }
};

// The carry flag of the extended-precision instructions is a register like any other.
template <bool kSubtracts>
struct WithCarry {
  template <class T>
  static Uint128 whole(T a, T b, bool carry) {
    return kSubtracts ? Uint128(a) - b - carry : Uint128(a) + b + carry;
  }
  struct Value {
    template <class T>
    static T of(T a, T b, bool carry) {
      return T(whole(a, b, carry));
    }
  };
  struct Carry {
    template <class T>
    static bool of(T a, T b, bool carry) {
      return (whole(a, b, carry) >> kBitsIn<T> & 1) != 0;
    }
  };
};

Type take_integer_type(Decoder& decoder) {
  const Type type = decoder.take_type();
  if (type.kind == Type::kFloat) throw Unsupported("the simulator has no half precision");
  return type;
}

void emit_costed(Decoder& decoder, Instruction instruction) {
  if (instruction.type.bytes == 8) instruction.cost_class = CostClass::kWide;
  decoder.emit(std::move(instruction));
}

template <bool kSubtracts>
void emit_with_carry(Decoder& decoder, Type type, Operand a, Operand b, bool sets_carry) {
  using Sum = WithCarry<kSubtracts>;
  const Operand carry = decoder.symbols().carry_flag();
  const Operand carry_in = decoder.opcode().ends_with('c') ? carry : decoder.graph().constant(0);
  Instruction part{.in = {a, b, carry_in}, .type = type};
  part.run = handler_for<typename Sum::Value, uint32_t, uint64_t>(as_unsigned(type));
  const Operand value = decoder.emit_temporary(part);
  if (sets_carry) {
    part.run = handler_for<typename Sum::Carry, uint32_t, uint64_t>(as_unsigned(type));
    part.out = {carry};
    decoder.emit(part);
  }
  Instruction result = copy_of(value);
  result.out = {decoder.write(0)};
  decoder.emit(std::move(result));
}

template <bool kSubtracts>
void decode_sum(Decoder& decoder) {
  const Type type = take_integer_type(decoder);
  Instruction sum = decoder.simple(
      unsigned_handler<std::conditional_t<kSubtracts, Subtract, Add>>(type), type, 2);
  const bool sets_carry = decoder.take("cc");
  if (sets_carry || decoder.opcode().ends_with('c')) {
    return emit_with_carry<kSubtracts>(decoder, type, sum.in[0], sum.in[1], sets_carry);
  }
  sum.is_addition = !kSubtracts;
  sum.taint_rule = TaintRule::kUpward;
  emit_costed(decoder, std::move(sum));
}

template <template <class> class Finish>
Handler product_handler(Decoder& decoder, Type type) {
  if (decoder.opcode().ends_with("24") && decoder.take("lo")) {
    return handler_for<Finish<Product24>, int32_t, uint32_t>(type);
  }
  if (decoder.opcode().ends_with("24")) throw Unsupported("only its low half is supported");
  if (decoder.take("hi")) return integer_handler<Finish<HighProduct>>(type);
  if (decoder.take("wide")) {
    return handler_for<Finish<WideProduct>, int32_t, uint32_t, int16_t, uint16_t>(type);
  }
  decoder.take("lo");
  return unsigned_handler<Finish<LowProduct>>(type);
}

template <template <class> class Finish>
void emit_product(Decoder& decoder, Type type, size_t inputs) {
  Instruction product = decoder.simple(product_handler<Finish>(decoder, type), type, inputs);
  if (product.run == unsigned_handler<Finish<LowProduct>>(type))
    product.taint_rule = TaintRule::kUpward;
  emit_costed(decoder, std::move(product));
}

void decode_multiply(Decoder& decoder) {
  emit_product<std::type_identity_t>(decoder, take_integer_type(decoder), 2);
}

void decode_negate(Decoder& decoder) {
  const Type type = take_integer_type(decoder);
  Instruction negation = decoder.simple(unsigned_handler<Negate>(type), type, 1);
  negation.taint_rule = TaintRule::kUpward;
  emit_costed(decoder, std::move(negation));
}

void decode_multiply_add(Decoder& decoder) {
  const Type type = take_integer_type(decoder);
  const bool sets_carry = decoder.take("cc");
  if (!sets_carry && decoder.opcode() != "madc") {
    return emit_product<PlusAddend>(decoder, type, 3);
  }
  Instruction product =
      decoder.simple(product_handler<std::type_identity_t>(decoder, type), type, 3);
  const Operand addend = product.in.back();
  product.in.pop_back();
  emit_with_carry<false>(decoder, type, decoder.emit_temporary(product), addend, sets_carry);
}

template <class Operation>
void decode_division(Decoder& decoder) {
  const Type type = take_integer_type(decoder);
  Instruction division = decoder.simple(integer_handler<Operation>(type), type, 2);
  division.cost_class = !is_register(division.in[1]) ? CostClass::kWide
                        : type.bytes == 8            ? CostClass::kWideDivide
                                                     : CostClass::kDivide;
  decoder.emit(std::move(division));
}

template <Handler (*kPick)(Type), size_t kInputs>
void decode_plain(Decoder& decoder) {
  const Type type = take_integer_type(decoder);
  emit_costed(decoder, decoder.simple(kPick(type), type, kInputs));
}

constexpr auto kOpcodes = std::to_array<Opcode>({
    {"add", decode_sum<false>},
    {"addc", decode_sum<false>},
    {"sub", decode_sum<true>},
    {"subc", decode_sum<true>},
    {"mul", decode_multiply},
    {"mul24", decode_multiply},
    {"mad", decode_multiply_add},
    {"mad24", decode_multiply_add},
    {"madc", decode_multiply_add},
    {"div", decode_division<Quotient>},
    {"rem", decode_division<Remainder>},
    {"neg", decode_negate},
    {"abs", decode_plain<integer_handler<Magnitude>, 1>},
    {"min", decode_plain<integer_handler<Minimum>, 2>},
    {"max", decode_plain<integer_handler<Maximum>, 2>},
});

}  // namespace

std::span<const Opcode> integer_opcodes() { return kOpcodes; }

}  // namespace warplab::sim
