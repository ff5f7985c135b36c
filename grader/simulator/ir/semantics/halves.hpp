// Half precision and bfloat16. A double holds each of their numbers exactly.
#pragma once

#include <algorithm>
#include <cmath>

#include "simulator/ir/semantics/define.hpp"

namespace warplab::sim {

template <int kFractionBits>
struct ShortFloat {
  static constexpr int kOne = 1 << kFractionBits;
  static constexpr int kSign = 0x8000;
  static constexpr int kInfinity = kSign - kOne;
  static constexpr int kLeastExponent = 2 - kSign / kOne / 2;

  static double round_to_integer(double value, Rounding mode) {
    if (mode == Rounding::kNearest) return std::nearbyint(value);
    if (mode == Rounding::kTowardZero) return std::trunc(value);
    return mode == Rounding::kDown ? std::floor(value) : std::ceil(value);
  }

  struct Widen : Scalar<OnBits<uint16_t>> {
    template <class T>
    static double of(T bits) {
      const int magnitude = bits & ~kSign;
      if (magnitude > kInfinity) return NAN;
      const int steps = std::max(magnitude / kOne - 1, 0);
      const double value =
          magnitude == kInfinity
              ? HUGE_VAL
              : std::ldexp(magnitude - steps * kOne, kLeastExponent + steps - kFractionBits);
      return (bits & kSign) != 0 ? -value : value;
    }
  };

  struct Narrow : Scalar<On<double>> {
    template <class T>
    static uint16_t of(T value, Rounding mode) {
      if (std::isnan(value)) return kSign - 1;
      const int sign = std::signbit(value) ? kSign : 0;
      if (std::isinf(value)) return sign | kInfinity;
      const int exponent = std::max(std::ilogb(value), kLeastExponent);
      const auto significand = static_cast<int>(
          std::fabs(round_to_integer(std::ldexp(value, kFractionBits - exponent), mode)));
      const bool may_overflow =
          mode == Rounding::kNearest || mode == (sign != 0 ? Rounding::kDown : Rounding::kUp);
      return sign | std::min((exponent - kLeastExponent) * kOne + significand,
                             may_overflow ? kInfinity : kInfinity - 1);
    }
  };

  // Adds two numbers, or two packed pairs. Only atomics use this.
  struct Add : Scalar<OnBits<uint16_t, uint32_t>> {
    template <class T>
    static T of(T a, T b) {
      uint32_t sums = 0;
      for (uint32_t shift = 0; shift < kBitsIn<T>; shift += 16) {
        const double sum = Widen::of(uint16_t(a >> shift)) + Widen::of(uint16_t(b >> shift));
        sums |= uint32_t{Narrow::of(sum, Rounding::kNearest)} << shift;
      }
      return T(sums);
    }
  };
};

// clang-format off
template <> struct Semantics<Opcode::kFromHalf> : ShortFloat<10>::Widen {};
template <> struct Semantics<Opcode::kToHalf> : ShortFloat<10>::Narrow {};
template <> struct Semantics<Opcode::kAddHalves> : ShortFloat<10>::Add {};
template <> struct Semantics<Opcode::kFromBfloat> : ShortFloat<7>::Widen {};
template <> struct Semantics<Opcode::kToBfloat> : ShortFloat<7>::Narrow {};
template <> struct Semantics<Opcode::kAddBfloats> : ShortFloat<7>::Add {};
template <> struct Semantics<Opcode::kFillHalves> : Scalar<OnBits<uint8_t>> {
  template <class T> static uint32_t of(bool low, bool high, uint32_t ones) {
    return (low ? ones & 0xffff : 0) | (high ? ones & 0xffff0000 : 0);
  }
};
// clang-format on

}  // namespace warplab::sim
