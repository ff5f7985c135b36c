// The cases and the verdict for a lab that sums floats.
#pragma once

#include <warplab/problem/compare.hpp>
#include <warplab/problem/domain.hpp>
#include <warplab/problem/missing_terms.hpp>
#include <warplab/problem/sizes.hpp>
#include <warplab/problem/values.hpp>

namespace warplab::problem {

// Adds the cases of every tier, each with the parameters "n" and "values".
inline void add_sum_cases(Cases& cases, Launcher launcher, int full_size) {
  const auto add = [&](Tier tier, int n, Values values) {
    cases.add(tier, {{"n", n}, values_parameter(values)});
  };
  for_checked_sizes(launcher, [&](int n) {
    add(Tier::kChecked, n, Values::kIntegers);
    // Reals are used at small sizes only. At larger ones, the tolerance for rounding is wide enough
    // to hide a dropped element.
    if (n == 2 || n == 65 || n == 1025) add(Tier::kChecked, n, Values::kReals);
  });
  for_sweep_sizes(launcher, [&](int n) { add(Tier::kSweep, n, Values::kWideIntegers); });
  for_ladder_sizes(launcher, usual_top(cases.warp_size()),
                   [&](int n) { add(Tier::kLadder, n, Values::kWideIntegers); });
  add(Tier::kTimed, full_size, Values::kWideIntegers);
  if (launcher == Launcher::kAnswer) add(Tier::kTimed, ragged(full_size), Values::kWideIntegers);
}

// States that n is from 1 to `full_size`, and that the inputs are as given.
inline void add_sum_domain(Domain& domain, int full_size, std::initializer_list<Elements> inputs) {
  for (const Values values : {Values::kWideIntegers, Values::kIntegers, Values::kReals}) {
    domain.add({size("n", 1, full_size), Parameter{"values", static_cast<int>(values), ""}},
               inputs);
  }
}

// Whether a right answer may have had to round.
inline bool may_round(const Case& test) {
  return test.is_patterned || values_of(test) == Values::kReals;
}

// Compares an output with the sums of term(0) to term(n - 1), taken in groups of `group`.
template <typename Term>
class Sums final : public WrongFold {
 public:
  Sums(const Case& test, const Data& data, const char* output, long long group, Term term)
      : WrongFold(test["n"], group),
        data_(data),
        output_(output),
        n_(test["n"]),
        group_(group),
        may_round_(may_round(test)),
        term_(term) {}

  Comparison<float> compare(const LeftOut& left_out = {}) const {
    Comparison<float> comparison(data_, output_);
    for (long long first = 0; first < n_; first += group_) {
      const long long end = first + group_ < n_ ? first + group_ : n_;
      FloatSum rounded;
      double exact = 0;
      for (long long i = first; i < end; ++i) {
        if (left_out.has(i)) continue;
        if (may_round_)
          rounded.add(term_(i));
        else
          exact += term_(i);
      }
      comparison.expect_near(first / group_, exact + rounded.value(), rounded.tolerance());
    }
    return comparison;
  }

 private:
  bool is_explained_by(const LeftOut& left_out) const override {
    return compare(left_out).is_right();
  }

  const Data& data_;
  const char* output_;
  long long n_;
  long long group_;
  bool may_round_;
  Term term_;
};

inline void advise_on_rounding(Verdict& verdict) {
  verdict.advise(
      "The difference is more than rounding can explain, in any order of addition. Does a value "
      "pass through an integer, or a narrower type?");
}

// Checks that element g of `output` is the sum of term(i), for i from g * group up to but not
// including (g + 1) * group or n, whichever is less.
template <typename Term>
void judge_sums(const Case& test, const Data& data, Verdict& verdict, const char* output,
                long long group, Term term) {
  const Sums<Term> sums(test, data, output, group, term);
  sums.compare().report(verdict);
  // In a pattern, many elements are alike, and so there is no telling which one was lost.
  if (!verdict.is_wrong() || test.is_patterned) return;
  if (values_of(test) == Values::kReals) return advise_on_rounding(verdict);
  sums.advise(verdict, test.warp_size);
}

}  // namespace warplab::problem
