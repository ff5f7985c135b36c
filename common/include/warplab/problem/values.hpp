// Generates the inputs of sums and scans. Except with Values::kReals, no sum is ever rounded, so a
// right answer gives exactly the expected result, however it groups the terms.
#pragma once

#include <type_traits>

#include <warplab/call.hpp>
#include <warplab/problem.hpp>
#include <warplab/problem/rounding.hpp>

namespace warplab::problem {

// Returns the "values" parameter of a case, with the words by which a report describes it.
inline Parameter values_parameter(Values values) {
  constexpr const char* kWords[] = {"small integers", "values of +1 and -1", "real numbers",
                                    "an operator that does not commute", "larger values"};
  return {"values", static_cast<int>(values), kWords[static_cast<int>(values)]};
}

inline Values values_of(const Case& test) { return static_cast<Values>(test["values"]); }

// Sets each element to choice(k), for a random k from 0 to 255. For speed, one 64-bit random number
// supplies eight elements.
template <typename T, typename Choice>
void fill_from_choices(Span<T> span, Random& random, Choice choice) {
  T table[256];
  for (int k = 0; k < 256; ++k) table[k] = static_cast<T>(choice(k));
  Random local(random.next());  // unlike `random`, its state can stay in a register
  long long i = 0;
  for (; i + 8 <= span.size; i += 8) {
    const unsigned long long bits = local.next();
#pragma GCC unroll 8
    for (int k = 0; k < 8; ++k) span[i + k] = table[bits >> 8 * k & 255];
  }
  for (; i < span.size; ++i) span[i] = table[local.below(256)];
}

// Fills the span with integers that are as large as exact sums allow, for a sum of up to `terms`
// terms, each a product of `factors` inputs.
//
// Each integer is 1 more than a multiple of 5, and so is any product of them. Leaving out k terms
// is therefore certain to change the sum, unless k is a multiple of 5.
//
// The mean is almost zero, so the sum grows like a random walk, as the square root of `terms`. The
// range is chosen so that eight standard deviations of the sum fit in the 24 bits of a float's
// significand. Floats are divided by 8, which keeps them exact, but exposes an answer that converts
// them to int.
template <typename T>
void fill_with_wide_integers(Span<T> span, Random& random, long long terms, int factors) {
  // The standard deviation that one term may have, and the uniform range of inputs that gives it.
  const double deviation = 0.9 * (1 << 24) / 8 / __builtin_sqrt(static_cast<double>(terms));
  const double largest = __builtin_sqrt(3.0) * __builtin_pow(deviation, 1.0 / factors);
  const double fives = __builtin_fmin(largest, 999) / 5;
  fill_from_choices(span, random, [&](int k) {
    // Adding -4 in place of 1, one time in five, brings the mean to about zero.
    const double whole = 5 * __builtin_round(fives * (k - 127.5) / 127.5) + (k % 5 == 2 ? -4 : 1);
    return std::is_floating_point_v<T> ? whole / 8 : whole;
  });
}

// Fills the span with values of the given kind. One result is made from up to `terms` terms, each
// of which is a product of `factors` inputs.
template <typename T>
void fill_with_values(Span<T> span, Values values, Random& random, long long terms,
                      int factors = 1) {
  switch (values) {
    case Values::kIntegers:  // -4 to 4, without 0
      return fill_from_choices(span, random, [](int k) { return k % 8 - (k % 8 < 4 ? 4 : 3); });
    case Values::kSigns:
      return fill_from_choices(span, random, [](int k) { return k % 2 * 2 - 1; });
    case Values::kWideIntegers:
      return fill_with_wide_integers(span, random, terms, factors);
    case Values::kReals:
      for (T& value : span) value = static_cast<T>(static_cast<int>(random.next()) * 0x1p-31);
      return;
    case Values::kFunctions:
      // Setting bit 16 makes the scale odd. Such a function is invertible mod 2^16, so every
      // earlier operand still affects the result.
      for (T& value : span) value = static_cast<T>(static_cast<int>(random.next() | 1U << 16));
      return;
  }
}

}  // namespace warplab::problem
