// Compares an output with the expected values. It takes them one at a time, so that a large case
// needs no second copy of its output.
#pragma once

#include <type_traits>

#include <warplab/problem.hpp>

namespace warplab::problem {

// Formats a value for a report.
template <typename T>
Text show(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return __builtin_isnan(value)
               ? Text("NaN")
               : Text("%.*g", sizeof(T) == 4 ? 8 : 17, static_cast<double>(value));
  } else if constexpr (std::is_signed_v<T>) {
    return Text("%lld", static_cast<long long>(value));
  } else {
    return Text("%llu", static_cast<unsigned long long>(value));
  }
}

// Call `expect` or `expect_near` for each element of the output, and then `report`.
template <typename T>
class Comparison {
 public:
  Comparison(const Data& data, const char* name) : name_(name), actual_(data.output<T>(name)) {}

  // Give the indices in rising order, since the first mismatch is the one that is reported. As with
  // ==, 0.0 equals -0.0, and NaN equals nothing.
  void expect(long long index, T right) {
    if (!(actual_[index] == right)) record_mismatch(index, right);
  }
  void expect_near(long long index, double right, double tolerance) {
    if (!(__builtin_fabs(actual_[index] - right) <= tolerance))
      record_mismatch(index, static_cast<T>(right));
  }

  bool is_right() const { return mismatches_ == 0; }

  // The first wrong element, and what it should have been.
  T first_actual() const { return actual_[first_index_]; }
  T first_expected() const { return first_expected_; }

  // Reports the first wrong value, if there is one. `text_of` formats the values.
  void report(Verdict& verdict, Text (*text_of)(T) = show<T>) const {
    if (is_right() || verdict.is_wrong()) return;
    const Text found = is_poison(first_index_) ? Text("was never written")
                                               : Text("is %s", text_of(first_actual()).c_str());
    const Text others = actual_.size == 1 ? Text("%s", "")
                                          : Text("; %lld of %lld values %s wrong", mismatches_,
                                                 actual_.size, mismatches_ == 1 ? "is" : "are");
    verdict.wrong(Text("%s[%lld] %s, expected %s%s", name_, first_index_, found.c_str(),
                       text_of(first_expected_).c_str(), others.c_str()));
    if (is_poison(first_index_)) advise_on_unwritten(verdict);
    const bool is_nan = first_actual() != first_actual();
    if (is_nan) advise_on_unset(verdict);
  }

  static void advise_on_unset(Verdict& verdict) {
    verdict.advise(
        "A value that was never set went into this result. Outputs, scratch and shared memory do "
        "not start at zero: set them before you add to them or read them.",
        sections::kUnset);
  }

 private:
  void record_mismatch(long long index, T right) {
    if (mismatches_++ > 0) return;
    first_index_ = index;
    first_expected_ = right;
  }

  // An element that is smaller than the poison word could match a part of it by chance, so it is
  // never taken for poison.
  bool is_poison(long long index) const {
    return sizeof(T) >= sizeof kPoisonWord &&
           __builtin_memcmp(&actual_[index], &kPoisonWord, sizeof kPoisonWord) == 0;
  }

  void advise_on_unwritten(Verdict& verdict) const {
    long long unwritten = 0;
    for (long long i = 0; i < actual_.size; ++i) unwritten += is_poison(i) ? 1 : 0;

    if (unwritten == actual_.size) {
      verdict.advise(
          Text("Nothing was stored in %s: it still holds the marker that the grader put there "
               "before the call.",
               name_));
    } else if (first_index_ + unwritten == actual_.size) {
      const Text last =
          unwritten == 1 ? Text("element was") : Text("%lld elements were", unwritten);
      verdict.advise(Text("The last %s never written. Check the bounds test, and that the number "
                          "of blocks is rounded up.",
                          last.c_str()),
                     sections::kBounds);
    } else {
      verdict.advise(
          "That element was never written: it still holds the marker that the grader put there "
          "before the call. Which thread should store it?");
    }
  }

  const char* name_;
  Span<const T> actual_;
  long long mismatches_ = 0;
  long long first_index_ = 0;
  T first_expected_ = {};
};

}  // namespace warplab::problem
