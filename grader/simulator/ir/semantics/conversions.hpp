// Conversions. The instruction's type is that of the source.
#pragma once

#include <cmath>
#include <limits>

#include "simulator/ir/semantics/define.hpp"

namespace warplab::sim {

// clang-format off
template <> struct Semantics<Opcode::kRoundToNearest> : OnFloats {
  template <class T> static T of(T a) { return std::nearbyint(a); }
};
template <> struct Semantics<Opcode::kRoundTowardZero> : OnFloats {
  template <class T> static T of(T a) { return std::isnan(a) ? a + a : std::trunc(a); }
};
template <> struct Semantics<Opcode::kRoundDown> : OnFloats {
  template <class T> static T of(T a) { return std::isnan(a) ? a + a : std::floor(a); }
};
template <> struct Semantics<Opcode::kRoundUp> : OnFloats {
  template <class T> static T of(T a) { return std::isnan(a) ? a + a : std::ceil(a); }
};

template <class To>
struct Convert
    : On<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, float, double> {
  template <class From> static To of(From value) { return static_cast<To>(value); }
};
template <> struct Semantics<Opcode::kToFloat> : Convert<float> {};
template <> struct Semantics<Opcode::kToDouble> : Convert<double> {};

// Converts a float to an integer, saturating if it is out of range. NaN converts as on NVIDIA's
// cards: to zero if the source has 32 bits and the result at most 32, and otherwise to a value with
// only its top bit set.
template <class To>
struct Clamp : OnFloats {
  template <class From> static To of(From value) {
    using Bounds = std::numeric_limits<To>;
    constexpr To kOfNan = sizeof(From) == 4 && sizeof(To) < 8 ? 0 : To(1ULL << (kBitsIn<To> - 1));
    const bool fits = value > From(Bounds::min()) && value < From(Bounds::max());
    const To inside = static_cast<To>(fits ? value : 0);
    return fits ? inside : std::isnan(value) ? kOfNan : value > 0 ? Bounds::max() : Bounds::min();
  }
};
template <> struct Semantics<Opcode::kClampToS8> : Clamp<int8_t> {};
template <> struct Semantics<Opcode::kClampToU8> : Clamp<uint8_t> {};
template <> struct Semantics<Opcode::kClampToS16> : Clamp<int16_t> {};
template <> struct Semantics<Opcode::kClampToU16> : Clamp<uint16_t> {};
template <> struct Semantics<Opcode::kClampToS32> : Clamp<int32_t> {};
template <> struct Semantics<Opcode::kClampToU32> : Clamp<uint32_t> {};
template <> struct Semantics<Opcode::kClampToS64> : Clamp<int64_t> {};
template <> struct Semantics<Opcode::kClampToU64> : Clamp<uint64_t> {};
// clang-format on

}  // namespace warplab::sim
