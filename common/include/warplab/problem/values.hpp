// The inputs of sums and scans. All but the reals give the same bits in any order of addition.
#pragma once

#include <type_traits>

#include <warplab/call.hpp>
#include <warplab/problem.hpp>

namespace warplab::problem {

// The parameter of a case that says what its inputs hold.
inline Parameter values_parameter(Values values) {
  constexpr const char* kWords[] = {"small integers", "values of +1 and -1", "real numbers",
                                    "an operator that does not commute", "larger values"};
  return {"values", static_cast<int>(values), kWords[static_cast<int>(values)]};
}

inline Values values_of(const Case& test) { return static_cast<Values>(test["values"]); }

// Each of the 256 choices is equally likely.
template <typename T, typename Choice>
void fill_from_choices(Span<T> span, Random& random, Choice choice) {
  T table[256];
  for (int k = 0; k < 256; ++k) table[k] = static_cast<T>(choice(k));
  Random own(random.next());  // a local one can stay in a register
  long long i = 0;
  for (; i + 8 <= span.size; i += 8) {
    const unsigned long long bits = own.next();
#pragma GCC unroll 8
    for (int k = 0; k < 8; ++k) span[i + k] = table[bits >> 8 * k & 255];
  }
  for (; i < span.size; ++i) span[i] = table[own.below(256)];
}

// Integers that are 1 more than a multiple of 5, as their products are too. Leaving out k of them
// therefore changes a sum for certain, unless 5 divides k. Their mean is all but zero, so a sum of
// `terms` products of `factors` wanders like a random walk, and eight of its standard deviations
// fit in the 24 bits of a float. Floats get eighths of them, which no int can hold.
template <typename T>
void fill_with_wide_integers(Span<T> span, Random& random, long long terms, int factors) {
  const double deviation = 0.9 * (1 << 24) / 8 / __builtin_sqrt(static_cast<double>(terms));
  const double largest = __builtin_sqrt(3.0) * __builtin_pow(deviation, 1.0 / factors);
  const double fives = __builtin_fmin(largest, 999) / 5;
  fill_from_choices(span, random, [&](int k) {
    const double whole = 5 * __builtin_round(fives * (k - 127.5) / 127.5) + (k % 5 == 2 ? -4 : 1);
    return std::is_floating_point_v<T> ? whole / 8 : whole;
  });
}

// One result is made from up to `terms` terms, each a product of `factors` inputs.
template <typename T>
void fill_with_values(Span<T> span, Values values, Random& random, long long terms,
                      int factors = 1) {
  switch (values) {
    case Values::kIntegers:
      return fill_from_choices(span, random, [](int k) { return k % 8 - (k % 8 < 4 ? 4 : 3); });
    case Values::kSigns:
      return fill_from_choices(span, random, [](int k) { return k % 2 * 2 - 1; });
    case Values::kWideIntegers:
      return fill_with_wide_integers(span, random, terms, factors);
    case Values::kReals:
      for (T& value : span) value = static_cast<T>(static_cast<int>(random.next()) * 0x1p-31);
      return;
    case Values::kFunctions:
      // An odd scale loses nothing of what came before, so every operand shows in the result.
      for (T& value : span) value = static_cast<T>(static_cast<int>(random.next() | 1U << 16));
      return;
  }
}

// However `terms` floats are added, the error is at most this times the sum of their magnitudes.
inline double rounding_bound(long long terms) {
  const double error = static_cast<double>(terms + 1) * 0x1p-24;
  return error / (1 - error);
}

}  // namespace warplab::problem
