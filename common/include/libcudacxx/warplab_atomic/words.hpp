// The hardware's atomic operations work on unsigned words, so every value travels as one.
#pragma once

#include <string.h>

#include <type_traits>

#include <warplab_atomic/orders.hpp>

namespace warplab_atomic {

template <size_t kBytes>
using WordOfSize = std::conditional_t<
    kBytes == 1, unsigned char,
    std::conditional_t<kBytes == 2, unsigned short,
                       std::conditional_t<kBytes <= 4, unsigned, unsigned long long>>>;

// Converts between a value and a word that has its bits. A longer word is filled with zeros.
template <typename To, typename From>
WARPLAB_ATOMIC_FUNCTION constexpr To same_bits(From from) {
  if constexpr (std::is_integral_v<To> && std::is_integral_v<From>) {
    return static_cast<To>(static_cast<WordOfSize<sizeof(From)>>(from));
  } else {
    To to{};
    memcpy(&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
    return to;
  }
}

// Returns what an update makes of a word that held `old`.
template <Update kUpdate, typename Word>
WARPLAB_ATOMIC_FUNCTION Word updated(Word old, Word value) {
  using Signed = std::make_signed_t<Word>;
  using Float = std::conditional_t<sizeof(Word) == sizeof(double), double, float>;
  switch (kUpdate) {
    case Update::kExchange:
      break;
    case Update::kAdd:
      return old + value;
    case Update::kAnd:
      return old & value;
    case Update::kOr:
      return old | value;
    case Update::kXor:
      return old ^ value;
    case Update::kSignedMin:
      return Signed(old) < Signed(value) ? old : value;
    case Update::kSignedMax:
      return Signed(old) > Signed(value) ? old : value;
    case Update::kUnsignedMin:
      return old < value ? old : value;
    case Update::kUnsignedMax:
      return old > value ? old : value;
    case Update::kFloatAdd:
      return same_bits<Word>(same_bits<Float>(old) + same_bits<Float>(value));
  }
  return value;
}

}  // namespace warplab_atomic
