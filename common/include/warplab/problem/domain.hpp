// Helpers with which a lab's state_domain says what its parameters and its inputs may be.
#pragma once

#include <type_traits>

#include <warplab/problem.hpp>

namespace warplab::problem {

// A parameter that counts something, such as elements, rows or steps. The search tries it on each
// side of the answer's own tiles.
constexpr Range size(const char* name, int least, int most) {
  return {{name, least}, most, Range::kSize};
}

// A parameter that the answer computes with, such as a threshold. The search gives it the edges of
// its range, and puts input values on each side of it.
constexpr Range number(const char* name, int least = -__INT_MAX__ - 1, int most = __INT_MAX__) {
  return {{name, least}, most, Range::kNumber};
}

// Integers from `least` to `most`.
template <typename T>
constexpr Elements integers(const char* buffer, double least, double most) {
  static_assert(std::is_integral_v<T>);
  return {buffer, std::is_signed_v<T> ? Elements::kSigned : Elements::kUnsigned, least, most};
}

// Every value of an integer type of up to 32 bits.
template <typename T>
constexpr Elements any_integers(const char* buffer) {
  static_assert(sizeof(T) <= 4, "give a wider type a range within 2^53");
  constexpr double kCount = 1LL << 8 * sizeof(T);
  return std::is_signed_v<T> ? integers<T>(buffer, -kCount / 2, kCount / 2 - 1)
                             : integers<T>(buffer, 0, kCount - 1);
}

// Ints of which no consecutive run has a sum that overflows.
constexpr Elements summed_ints(const char* buffer) {
  Elements elements = any_integers<int>(buffer);
  elements.sums_stay_in_range = true;
  return elements;
}

// Floats or doubles of either sign that are zero, or have a magnitude from `smallest` to `largest`.
constexpr Elements reals(const char* buffer, double smallest, double largest) {
  return {buffer, Elements::kReal, -largest, largest, smallest};
}

// Every finite float, for a lab that only moves or compares them.
constexpr Elements any_floats(const char* buffer) {
  return reals(buffer, __FLT_DENORM_MIN__, __FLT_MAX__);
}

// Floats for sums, and for sums of products of two. With up to 2^30 terms in any order, no product
// and no partial sum overflows or is subnormal.
constexpr Elements summed_floats(const char* buffer) { return reals(buffer, 0x1p-80, 0x1p80); }
constexpr Elements multiplied_floats(const char* buffer) { return reals(buffer, 0x1p-36, 0x1p36); }

// Names a value that is special in this lab, such as its operator's identity. Zero always is.
constexpr Elements with_special(Elements elements, double value) {
  elements.special = value;
  return elements;
}

}  // namespace warplab::problem
