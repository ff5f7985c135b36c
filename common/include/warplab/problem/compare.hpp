// Compares an output with the right values, one at a time, so that those need not be stored.
#pragma once

#include <type_traits>

#include <warplab/problem.hpp>

namespace warplab::problem {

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

template <typename T>
class Comparison {
 public:
  Comparison(const Data& data, const char* name) : name_(name), actual_(data.output<T>(name)) {}

  // Give the indices in rising order. The two zeros are equal, and NaN equals nothing.
  void expect(long long index, T right) {
    if (!(actual_[index] == right)) note(index, right);
  }
  void expect_near(long long index, double right, double tolerance) {
    if (!(__builtin_fabs(actual_[index] - right) <= tolerance)) note(index, static_cast<T>(right));
  }

  bool is_right() const { return wrong_ == 0; }
  T first_actual() const { return actual_[first_]; }
  T first_expected() const { return expected_; }

  // Tells the verdict of the first wrong value, if there is one.
  void report(Verdict& verdict, Text (*text_of)(T) = show<T>) const {
    if (is_right() || verdict.is_wrong()) return;
    const Text found = is_poison(first_) ? Text("was never written")
                                         : Text("is %s", text_of(first_actual()).c_str());
    const Text others = actual_.size == 1 ? Text("%s", "")
                                          : Text("; %lld of %lld values %s wrong", wrong_,
                                                 actual_.size, wrong_ == 1 ? "is" : "are");
    verdict.wrong(Text("%s[%lld] %s, expected %s%s", name_, first_, found.c_str(),
                       text_of(expected_).c_str(), others.c_str()));
    if (is_poison(first_)) advise_on_unwritten(verdict);
    if (first_actual() != first_actual()) advise_on_unset(verdict);
  }

  static void advise_on_unset(Verdict& verdict) {
    verdict.advise(
        "A value that was never set went into this result. Outputs, scratch and shared memory do "
        "not start at zero: set them before you add to them or read them.",
        sections::kUnset);
  }

 private:
  void note(long long index, T right) {
    if (wrong_++ > 0) return;
    first_ = index;
    expected_ = right;
  }

  // A smaller element could hold its part of the poison by chance.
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
    } else if (first_ + unwritten == actual_.size) {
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
  long long wrong_ = 0;
  long long first_ = 0;
  T expected_ = {};
};

}  // namespace warplab::problem
