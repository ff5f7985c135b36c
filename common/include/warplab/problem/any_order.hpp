// Judges an output of integers that may be in any order.
#pragma once

#include <algorithm>
#include <vector>

#include <warplab/problem/compare.hpp>

namespace warplab::problem {

// The output must start with the values of `right`, in any order. What follows them is not judged.
template <typename T>
void expect_in_any_order(const Data& data, const char* name, std::vector<T> right,
                         Verdict& verdict) {
  static_assert(std::is_integral_v<T>, "a NaN cannot be sorted");
  const Span<const T> output = data.output<T>(name);
  std::vector<T> actual(output.begin(),
                        output.begin() + std::min<long long>(output.size, right.size()));
  std::sort(actual.begin(), actual.end());
  std::sort(right.begin(), right.end());
  const auto [found, wanted] = std::mismatch(actual.begin(), actual.end(), right.begin());
  if (wanted == right.end()) return;

  // Both lists are sorted, so the smaller value at the first mismatch has the wrong count.
  const T value = found == actual.end() ? *wanted : std::min(*found, *wanted);
  verdict.wrong(Text("%s is among the first %zu values of %s %td times, expected %td",
                     show(value).c_str(), right.size(), name,
                     std::count(actual.begin(), actual.end(), value),
                     std::count(right.begin(), right.end(), value)));
}

}  // namespace warplab::problem
