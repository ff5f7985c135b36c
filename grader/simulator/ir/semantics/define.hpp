// The building blocks for defining lanewise opcodes. An opcode is defined by a specialisation of
// Semantics, whose function `of` takes one lane's inputs and returns its result. The base class
// lists the types for which it exists. For example:
//
//   template <> struct Semantics<Opcode::kMinimum> : OnIntegers {
//     template <class T> static T of(T a, T b) { return b < a ? b : a; }
//   };
//
// The executor's scalar and vector code are both generated from `of`. Vector code also calls it for
// inactive lanes, so it must be safe for any input. It may take up to three inputs, or four if it
// is marked Scalar.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "simulator/ir/opcode.hpp"

namespace warplab::sim {

template <Opcode kOpcode>
struct Semantics;

// The types that `of` is instantiated for.
template <class... T>
struct On {
  using Types = On;
  static constexpr bool kTakesAnyBits = false;
  static constexpr bool kVectorises = true;
};

// For an opcode that depends only on the size of its type, not on whether that is signed or a
// float.
template <class... T>
struct OnBits : On<T...> {
  static constexpr bool kTakesAnyBits = true;
};

// For an opcode that is rare, or that calls a library: it runs one active lane at a time.
template <class Base>
struct Scalar : Base {
  static constexpr bool kVectorises = false;
};

// A 64-bit integer as registers hold it, in two words. Arithmetic on this type vectorises with
// 32-bit elements.
struct SplitWords {
  uint32_t low;
  uint32_t high;

  friend SplitWords operator+(SplitWords a, SplitWords b) {
    const uint32_t sum = a.low + b.low;
    return {sum, a.high + b.high + (sum < a.low ? 1 : 0)};
  }
  friend SplitWords operator-(SplitWords a, SplitWords b) {
    return {a.low - b.low, a.high - b.high - (a.low < b.low ? 1 : 0)};
  }
};

// An input that is always a constant.
struct Immediate {
  uint32_t value;
};

using OnWords = OnBits<uint16_t, uint32_t, uint64_t>;
using OnIntegers = On<int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t>;
using OnAllIntegers = On<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t>;
using OnFloats = On<float, double>;
using OnNumbers = On<int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, float, double>;

template <class T>
constexpr uint32_t kBitsIn = sizeof(T) * 8;

// Reads a T from a register's bits, ignoring those beyond the type.
template <class T>
T from_bits(SplitWords bits) {
  if constexpr (std::is_same_v<T, SplitWords>)
    return bits;
  else if constexpr (std::is_same_v<T, bool>)
    return (bits.low & 1) != 0;
  else if constexpr (sizeof(T) == 8)
    return std::bit_cast<T>(uint64_t{bits.high} << 32 | bits.low);
  else if constexpr (sizeof(T) == 4)
    return std::bit_cast<T>(bits.low);
  else
    return static_cast<T>(bits.low);
}

// Converts a result to a register's bits. Signed values are sign-extended, and the others
// zero-extended. As on NVIDIA's cards, every float NaN gets the same bits.
template <class T>
SplitWords to_bits(T value) {
  if constexpr (std::is_same_v<T, SplitWords>) {
    return value;
  } else if constexpr (std::is_same_v<T, float>) {
    return {__builtin_isnan(value) ? 0x7fffffff : std::bit_cast<uint32_t>(value), 0};
  } else if constexpr (sizeof(T) == 8) {
    const auto bits = std::bit_cast<uint64_t>(value);
    return {static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)};
  } else {
    const auto low = static_cast<uint32_t>(value);  // NOLINT(bugprone-signed-char-misuse)
    return {low, std::is_signed_v<T> ? 0 - (low >> 31) : 0};
  }
}

}  // namespace warplab::sim
