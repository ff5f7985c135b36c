// Integer arithmetic. It wraps, and division by zero gives what NVIDIA's cards give: all ones.
#pragma once

#include "simulator/ir/mbarrier.hpp"
#include "simulator/ir/semantics/define.hpp"

namespace warplab::sim {

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

// Wide enough for the product of two T.
template <class T>
using Product =
    std::conditional_t<std::is_signed_v<T>,
                       std::conditional_t<sizeof(T) == 2, int32_t,
                                          std::conditional_t<sizeof(T) == 4, int64_t, Int128>>,
                       std::conditional_t<sizeof(T) == 2, uint32_t,
                                          std::conditional_t<sizeof(T) == 4, uint64_t, Uint128>>>;

// An unsigned type that C++ does not promote to int, so that overflow wraps rather than being
// undefined.
template <class T>
using Wrapping = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

// clang-format off
template <> struct Semantics<Opcode::kAdd> : OnBits<uint16_t, uint32_t, SplitWords> {
  template <class T> static T of(T a, T b) { return T(a + b); }
};
template <> struct Semantics<Opcode::kSubtract> : OnBits<uint16_t, uint32_t, SplitWords> {
  template <class T> static T of(T a, T b) { return T(a - b); }
};
template <> struct Semantics<Opcode::kNegate> : OnWords {
  template <class T> static T of(T a) { return T(0 - a); }
};
template <> struct Semantics<Opcode::kAbsolute> : OnIntegers {
  template <class T> static T of(T a) { return a > 0 ? a : T(0 - Wrapping<T>(a)); }
};
template <> struct Semantics<Opcode::kMinimum> : OnIntegers {
  template <class T> static T of(T a, T b) { return b < a ? b : a; }
};
template <> struct Semantics<Opcode::kMaximum> : OnIntegers {
  template <class T> static T of(T a, T b) { return a < b ? b : a; }
};

template <> struct Semantics<Opcode::kMultiply> : OnWords {
  template <class T> static T of(T a, T b) { return T(Wrapping<T>(a) * Wrapping<T>(b)); }
};
template <> struct Semantics<Opcode::kMultiplyHigh> : OnIntegers {
  template <class T> static T of(T a, T b) { return T(Product<T>(a) * Product<T>(b) >> kBitsIn<T>); }
};
template <> struct Semantics<Opcode::kMultiplyWide> : On<int16_t, uint16_t, int32_t, uint32_t> {
  template <class T> static Product<T> of(T a, T b) { return Product<T>(a) * Product<T>(b); }
};
template <> struct Semantics<Opcode::kMultiply24> : On<int32_t, uint32_t> {
  template <class T> static T low_24(T a) { return T(uint32_t(a) << 8) >> 8; }
  template <class T> static T of(T a, T b) { return T(uint32_t(low_24(a)) * uint32_t(low_24(b))); }
};

template <Opcode kProduct>
struct PlusAddend : Semantics<kProduct> {
  template <class T, class Sum = decltype(Semantics<kProduct>::of(T{}, T{}))>
  static Sum of(T a, T b, Sum c) {
    return Sum(Wrapping<Sum>(Semantics<kProduct>::of(a, b)) + Wrapping<Sum>(c));
  }
};
template <> struct Semantics<Opcode::kMultiplyAdd> : PlusAddend<Opcode::kMultiply> {};
template <> struct Semantics<Opcode::kMultiplyHighAdd> : PlusAddend<Opcode::kMultiplyHigh> {};
template <> struct Semantics<Opcode::kMultiplyWideAdd> : PlusAddend<Opcode::kMultiplyWide> {};
template <> struct Semantics<Opcode::kMultiply24Add> : PlusAddend<Opcode::kMultiply24> {};

template <> struct Semantics<Opcode::kDivide> : OnIntegers {
  template <class T> static T of(T a, T b) {
    const bool negates = std::is_signed_v<T> && b == T(-1);
    const T divisor = b == 0 || negates ? T(1) : b;
    // Vector units divide only floats. Up to 32 bits, a double's quotient truncates exactly.
    const T quotient = sizeof(T) == 8 ? T(a / divisor) : T(double(a) / double(divisor));
    return b == 0 ? T(-1) : negates ? T(0 - Wrapping<T>(quotient)) : quotient;
  }
};
template <> struct Semantics<Opcode::kRemainder> : OnIntegers {
  template <class T> static T of(T a, T b) {
    const auto multiple = Wrapping<T>(Semantics<Opcode::kDivide>::of(a, b)) * Wrapping<T>(b);
    return b == 0 ? T(-1) : T(Wrapping<T>(a) - multiple);
  }
};

// The carry flag of the extended-precision instructions is a register like any other.
using WithCarry = Scalar<OnBits<uint32_t, uint64_t>>;
template <> struct Semantics<Opcode::kAddWithCarry> : WithCarry {
  template <class T> static T of(T a, T b, bool carry) { return a + b + carry; }
};
template <> struct Semantics<Opcode::kCarryOfAdd> : WithCarry {
  template <class T> static bool of(T a, T b, bool carry) { return Uint128(a) + b + carry > T(-1); }
};
template <> struct Semantics<Opcode::kSubtractWithBorrow> : WithCarry {
  template <class T> static T of(T a, T b, bool borrow) { return a - b - borrow; }
};
template <> struct Semantics<Opcode::kBorrowOfSubtract> : WithCarry {
  template <class T> static bool of(T a, T b, bool borrow) { return a < Uint128(b) + borrow; }
};

// The address of an array's element: base + (index << shift), for a shift from 1 to 31. PTX has no
// such instruction, and the executor makes it out of the two or three that PTX uses.
template <> struct Semantics<Opcode::kAddScaled> : On<int32_t, uint32_t, SplitWords> {
  template <class T> static SplitWords of(SplitWords base, T index, Immediate scale) {
    const SplitWords bits = to_bits(index);
    const uint32_t shift = scale.value;
    return base + SplitWords{bits.low << shift, bits.high << shift | bits.low >> (32 - shift)};
  }
};

template <> struct Semantics<Opcode::kIncrement> : Scalar<OnBits<uint32_t>> {
  template <class T> static T of(T old, T bound) { return old >= bound ? 0 : old + 1; }
};
template <> struct Semantics<Opcode::kDecrement> : Scalar<OnBits<uint32_t>> {
  template <class T> static T of(T old, T bound) { return old == 0 || old > bound ? bound : old - 1; }
};

// `dropped` of the arrivals will not come again in later phases.
template <> struct Semantics<Opcode::kArriveOnMbarrier> : Scalar<OnBits<uint64_t>> {
  template <class T> static T of(T state, uint32_t arrivals, uint32_t dropped) {
    state -= T{dropped} << mbarrier::kExpectedShift;
    const T pending = state & mbarrier::kCountBits;
    if (arrivals < pending) return state - arrivals;
    const T expected = state >> mbarrier::kExpectedShift & mbarrier::kCountBits;
    return state - pending + expected + (T{1} << mbarrier::kPhaseShift);
  }
};
// clang-format on

}  // namespace warplab::sim
