// Conversions between types.
#include <cmath>
#include <limits>

#include "simulator/decode/families/lanewise.hpp"

namespace warplab::sim {
namespace {

template <class To>
struct Convert {
  template <class From>
  static To of(From value) {
    return static_cast<To>(value);
  }
};

// A float that does not fit gives the nearest integer that does. NaN gives what NVIDIA's cards
// give: zero from a float to at most 32 bits, and otherwise the top bit alone.
template <class To>
struct Clamp {
  template <class From>
  static To of(From value) {
    using Bounds = std::numeric_limits<To>;
    if (std::isnan(value)) {
      return sizeof(From) == 4 && sizeof(To) < 8 ? To{0} : To(uint64_t{1} << (kBitsIn<To> - 1));
    }
    if (value <= static_cast<From>(Bounds::min())) return Bounds::min();
    return value >= static_cast<From>(Bounds::max()) ? Bounds::max() : static_cast<To>(value);
  }
};

// clang-format off
struct ToNearest { template <class T> static T of(T a) { return std::nearbyint(a); } };
struct TowardZero { template <class T> static T of(T a) { return std::trunc(a); } };
struct Down { template <class T> static T of(T a) { return std::floor(a); } };
struct Up { template <class T> static T of(T a) { return std::ceil(a); } };
// clang-format on

void emit_from_float(Decoder& decoder, Type to, Instruction conversion) {
  const Type from = conversion.type;
  if (const Handler round = take_whole_rounding(decoder, from)) {
    const Operand whole = decoder.graph().new_register();
    emit_float(decoder, {.run = round, .out = {whole}, .in = conversion.in, .type = from}, kU32);
    conversion.in = {whole};
  }
  if (to.kind == Type::kFloat) {
    conversion.run = with_type<float, double>(
        to, [&]<class To>(To) { return float_handler<Convert<To>>(from); });
  } else {
    decoder.take("sat");
    conversion.run =
        with_any_integer(to, [&]<class To>(To) { return float_handler<Clamp<To>>(from); });
  }
  conversion.cost_class = CostClass::kSpecial;
  emit_float(decoder, std::move(conversion), to);
}

void decode_from_integer(Decoder& decoder, Type to, Type from) {
  decoder.expect_operands(2);
  const Operand no_shift = decoder.graph().constant(0);
  Operand value = decoder.read(1, from);
  const bool widens = to.kind == Type::kFloat || to.bytes > from.bytes;
  if (to.kind != Type::kFloat) {
    // Widening extends by the source's sign; a register wider still is filled by the result's.
    const bool sign_is_lost =
        from.kind == Type::kSigned && to.kind != Type::kSigned && to.bytes < 8;
    if (widens && sign_is_lost)
      value = decoder.emit_temporary(extract_field(value, no_shift, from));
    Instruction conversion = extract_field(value, no_shift, widens && !sign_is_lost ? from : to);
    conversion.out = {decoder.write(0)};
    return decoder.emit(std::move(conversion));
  }
  const Handler handler = with_type<float, double>(to, [&]<class To>(To) {
    return with_any_integer(from, []<class From>(From) -> Handler {
      return lanewise<&Convert<To>::template of<From>>;
    });
  });
  emit_float(decoder,
             {.run = handler,
              .out = {decoder.write(0)},
              .in = {value},
              .type = from,
              .cost_class = CostClass::kSpecial},
             to);
}

void decode_convert(Decoder& decoder) {
  const Type to = decoder.take_type();
  const Type from = decoder.take_type();
  if (from.kind == Type::kFloat)
    emit_from_float(decoder, to, decoder.simple(nullptr, from, 1));
  else
    decode_from_integer(decoder, to, from);
}

constexpr auto kOpcodes = std::to_array<Opcode>({{"cvt", decode_convert}});

}  // namespace

Handler take_whole_rounding(Decoder& decoder, Type from) {
  if (decoder.take("rni")) return float_handler<ToNearest>(from);
  if (decoder.take("rzi")) return float_handler<TowardZero>(from);
  if (decoder.take("rmi")) return float_handler<Down>(from);
  if (decoder.take("rpi")) return float_handler<Up>(from);
  return nullptr;
}

Handler to_double(Type from) {
  if (from.kind == Type::kFloat) return float_handler<Convert<double>>(from);
  return with_any_integer(from, []<class From>(From) -> Handler {
    return lanewise<&Convert<double>::template of<From>>;
  });
}

void emit_from_double(Decoder& decoder, Type to, Operand value, Operand result) {
  emit_from_float(decoder, to, {.out = {result}, .in = {value}, .type = {Type::kFloat, 8}});
}

std::span<const Opcode> conversion_opcodes() { return kOpcodes; }

}  // namespace warplab::sim
