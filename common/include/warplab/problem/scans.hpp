// The cases and the verdict for a lab that scans ints with the operators Add and Compose.
#pragma once

#include <warplab/operators.hpp>
#include <warplab/problem/compare.hpp>
#include <warplab/problem/domain.hpp>
#include <warplab/problem/missing_terms.hpp>
#include <warplab/problem/sizes.hpp>
#include <warplab/problem/values.hpp>

namespace warplab::problem {

// Adds the cases of every tier, each with the parameters "n" and "values". Compose exposes every
// mistake that Add does. But an answer might have separate code for Add, so some cases use that.
inline void add_scan_cases(Cases& cases, Launcher launcher, int full_size) {
  const auto add = [&](Tier tier, int n, Values values) {
    cases.add(tier, {{"n", n}, values_parameter(values)});
  };
  for_checked_sizes(launcher, [&](int n) {
    add(Tier::kChecked, n, Values::kIntegers);
    add(Tier::kChecked, n, Values::kFunctions);
  });
  // A device-wide scan takes several launches for each size. To keep a quick grade quick, sizes
  // above 288 (a block of 256 and a warp) are moved to the ladder tier.
  for_sweep_sizes(launcher, [&](int n) {
    add(launcher == Launcher::kAnswer && n > 288 ? Tier::kLadder : Tier::kSweep, n,
        Values::kFunctions);
  });
  for_ladder_sizes(launcher, usual_top(cases.warp_size()), [&](int n) {
    if (n <= (1 << 18) + 1) add(Tier::kLadder, n, Values::kWideIntegers);
    add(Tier::kLadder, n, Values::kFunctions);
  });
  add(Tier::kTimed, full_size, Values::kWideIntegers);
  if (launcher == Launcher::kAnswer) add(Tier::kTimed, ragged(full_size), Values::kFunctions);
}

// The inputs that each operator allows.
inline Elements scanned_ints(const char* buffer, Values values) {
  return values == Values::kFunctions ? with_special(any_integers<int>(buffer), Compose::identity)
                                      : summed_ints(buffer);
}

// The "values" parameter in a domain, which names only the operator.
inline Parameter operator_parameter(Values values) {
  return {"values", static_cast<int>(values),
          values == Values::kFunctions ? "the operator Compose" : "the operator Add"};
}

// States that n is from 1 to `full_size`, with either operator.
inline void add_scan_domain(Domain& domain, int full_size, const char* input) {
  for (const Values values : {Values::kFunctions, Values::kWideIntegers, Values::kIntegers})
    domain.add({size("n", 1, full_size), operator_parameter(values)},
               {scanned_ints(input, values)});
}

// Whether a result includes its own element.
enum class Scan : bool { kExclusive, kInclusive };

// Judges an output that should hold a separate scan of each `group` elements of an input.
template <typename Op>
class Scans final : public WrongFold {
 public:
  Scans(const Data& data, const char* input, const char* output, long long group, Scan scan)
      : WrongFold(data.input<int>(input).size, group),
        data_(data),
        input_(data.input<int>(input)),
        output_(output),
        group_(group),
        scan_(scan) {}

  void judge(const Case& test, Verdict& verdict) const {
    constexpr bool kCommutes = std::is_same_v<Op, Add>;
    const Comparison<int> comparison = compare(scan_, group_);
    if (comparison.is_right() || verdict.is_wrong()) return;
    comparison.report(verdict, kCommutes ? show<int> : show_function);

    // A sum that is off by a multiple of the poison word has had unset memory added to it.
    const long long excess = 0LL + comparison.first_actual() - comparison.first_expected();
    if (kCommutes && excess % static_cast<int>(kPoisonWord) == 0) {
      Comparison<int>::advise_on_unset(verdict);
    }
    // In a pattern, many elements are alike, and so the guesses below could fit by chance.
    if (test.is_patterned) return;
    if (!verdict.has_advice()) check_other_scans(verdict, test.warp_size);
    if (!kCommutes && !verdict.has_advice()) check_operand_order(verdict);
    if (!kCommutes && input_.size <= 4096) {
      verdict.suggest(
          "Compose does not commute, and its identity is not 0: keep the earlier value on the "
          "left, and pad with Op::identity.");
    }
    advise(verdict, test.warp_size);
  }

 private:
  static Text show_function(int value) { return Text("0x%08x", static_cast<unsigned>(value)); }

  // Computes the scan on the CPU, and calls visit(i, expected) for each element i.
  template <typename Visit>
  void for_each_expected(Scan scan, long long group, const LeftOut& left_out, Visit visit) const {
    for (long long first = 0; first < input_.size; first += group) {
      const long long end = first + group < input_.size ? first + group : input_.size;
      int running = Op::identity;
      for (long long i = first; i < end; ++i) {
        const int before = running;
        if (!left_out.has(i)) running = Op::combine(running, input_[i]);
        visit(i, scan == Scan::kInclusive ? running : before);
      }
    }
  }

  Comparison<int> compare(Scan scan, long long group, const LeftOut& left_out = {}) const {
    Comparison<int> comparison(data_, output_);
    for_each_expected(scan, group, left_out,
                      [&](long long i, int right) { comparison.expect(i, right); });
    return comparison;
  }

  bool is_explained_by(const LeftOut& left_out) const override {
    return compare(scan_, group_, left_out).is_right();
  }

  void check_other_scans(Verdict& verdict, int warp_size) const {
    if (scan_ == Scan::kInclusive && compare(Scan::kExclusive, group_).is_right()) {
      verdict.advise(
          "Every result is one place late: this is an exclusive scan, and an inclusive one is "
          "wanted, in which each result includes its own element.");
    } else if (scan_ == Scan::kExclusive && compare(Scan::kInclusive, group_).is_right()) {
      verdict.advise(
          "Every result is one place early: this is an inclusive scan, and an exclusive one is "
          "wanted, in which each result leaves out its own element.");
    } else if (group_ == 64 && warp_size == 64 && compare(scan_, 32).is_right()) {
      verdict.advise(
          "This would be right for warps of 32 lanes. A warp has 64 lanes here: write WARP_SIZE "
          "wherever the code assumes 32 (or 16, 31 or 5).",
          sections::kWidths);
    }
  }

  // Compose multiplies the scales, in the upper 16 bits, and multiplication commutes. So if every
  // scale is right, the right operands were combined in the wrong order.
  void check_operand_order(Verdict& verdict) const {
    const Span<const int> actual = data_.output<int>(output_);
    bool same_scales = true;
    for_each_expected(scan_, group_, {}, [&](long long i, int right) {
      same_scales &= actual[i] >> 16 == right >> 16;
    });
    if (!same_scales) return;
    verdict.advise(
        "The right elements were combined in the wrong order. This operator does not commute: in "
        "combine(earlier, later), the value from the lower index goes first.");
  }

  const Data& data_;
  Span<int> input_;
  const char* output_;
  long long group_;
  Scan scan_;
};

// Checks that `output` holds the scan of each `group` elements of `input`, with the case's
// operator.
inline void judge_scan(const Case& test, const Data& data, Verdict& verdict, const char* input,
                       const char* output, long long group, Scan scan) {
  if (values_of(test) == Values::kFunctions) {
    Scans<Compose>(data, input, output, group, scan).judge(test, verdict);
  } else {
    Scans<Add>(data, input, output, group, scan).judge(test, verdict);
  }
}

}  // namespace warplab::problem
