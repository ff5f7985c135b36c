// Rounding to and from the 16-bit floating-point formats.
#pragma once

#include <warplab_sim/prelude.h>

namespace warplab_sim {

// Converts a whole number as a card does. One that is out of range gives the nearest integer that
// is in range. NaN gives 0, or only the top bit if the integer has 64 bits.
template <typename Integer>
WARPLAB_HD Integer saturated(float whole) {
  constexpr Integer kTopBit = Integer(1ull << (8 * sizeof(Integer) - 1));
  constexpr Integer kLeast = kTopBit < 0 ? kTopBit : 0;
  constexpr Integer kMost = Integer(~kLeast);
  if (whole != whole) return sizeof(Integer) == 8 ? kTopBit : 0;
  return whole <= float(kLeast) ? kLeast : whole >= float(kMost) ? kMost : Integer(whole);
}

// The conversions for host code. Of the 16 bits, kFraction are the fraction, one is the sign, and
// the rest are the exponent.
template <int kFraction>
struct SmallFloat {
  static constexpr int kBias = (1 << (14 - kFraction)) - 1;
  static constexpr int kOne = 1 << kFraction;
  static constexpr int kInfinity = (2 * kBias + 1) * kOne;

  static unsigned short bits_of(double value) {
    if (value != value) return 0x7fff;
    const int sign = __builtin_signbit(value) ? 0x8000 : 0;
    const int exponent = max(ilogb(value), 1 - kBias);
    if (exponent > kBias) return sign | kInfinity;
    // Rounding up carries into the exponent, and from the largest number to infinity.
    return sign | ((exponent + kBias - 1) * kOne +
                   static_cast<int>(rint(ldexp(fabs(value), kFraction - exponent))));
  }

  static float value_of(unsigned short bits) {
    const int magnitude = bits & 0x7fff;
    const int steps = max(magnitude / kOne - 1, 0);
    const float value = magnitude > kInfinity ? NAN
                        : magnitude == kInfinity
                            ? INFINITY
                            : ldexpf(magnitude - steps * kOne, steps + 1 - kBias - kFraction);
    return bits == magnitude ? value : -value;
  }
};

}  // namespace warplab_sim
