// Implements <warplab/problem.hpp> for a lab of format 1, which defines only `lab_buffers` and
// `lab_reference`. This file is compiled with the lab's cases.cpp, and gets the [cases] of its
// lab.toml as macros.
#include <algorithm>
#include <vector>

#include <warplab/cases.hpp>
#include <warplab/operators.hpp>
#include <warplab/problem/sums.hpp>

namespace warplab::problem {
namespace {

using Format1Buffer = warplab::Buffer;
using Format1Role = warplab::Role;

constexpr int kSizes[] = {WARPLAB_SIZES};
constexpr int kValues[] = {WARPLAB_VALUES};
constexpr int kFullSize = WARPLAB_FULL_SIZE;
constexpr Launcher kLauncher = WARPLAB_STUDENT_LAUNCHES ? Launcher::kAnswer : Launcher::kHarness;

bool lab_uses(Values values) {
  return std::count(kValues, std::end(kValues), static_cast<int>(values));
}

warplab::Case format1_case(const Case& test) {
  return {test["n"], values_of(test), test.warp_size, test.tier == Tier::kTimed};
}

// The outputs that `lab_reference` gives for a case. Unless `change` is nullptr, each word of each
// input is first replaced, in a copy, by change(buffer, index, word).
class Reference {
 public:
  template <typename Change>
  Reference(const Case& test, const Data& data, Change change) {
    const warplab::Buffers buffers = lab_buffers(format1_case(test));
    call_ = {test["n"], values_of(test), {}, {}};
    for (int i = 0; i < kMaxBuffers; ++i) {
      const Format1Buffer& buffer = buffers.list[i];
      if (buffer.count == 0) continue;
      if (buffer.role == Format1Role::kOutput) words_[i].resize(buffer.count);
      if (buffer.role == Format1Role::kInput) {
        const Span<unsigned> input = data.input<unsigned>(buffer.name);
        if constexpr (std::is_null_pointer_v<Change>) {
          call_.buffers[i] = input.data;
        } else {
          for (long long k = 0; k < input.size; ++k)
            words_[i].push_back(change(buffer, k, input[k]));
        }
      }
      if (!words_[i].empty()) call_.buffers[i] = words_[i].data();
    }
    lab_reference(format1_case(test), call_);
  }

  template <typename T>
  T value(int buffer, long long index) const {
    return call_.buffer<T>(buffer)[index];
  }

 private:
  std::vector<unsigned> words_[kMaxBuffers];
  Call call_;
};

// Judges one output buffer, whose elements have the type T.
template <typename T>
class OutputJudge final : public WrongFold {
 public:
  OutputJudge(const Case& test, const Data& data, const Format1Buffer& buffer, int index)
      : WrongFold(test["n"], std::max(buffer.terms, 1LL)),
        test_(test),
        data_(data),
        buffer_(buffer),
        index_(index) {}

  void judge(const Reference& right, Verdict& verdict) const {
    if (std::is_same_v<T, float> && values_of(test_) == Values::kReals) {
      compare_reals(right).report(verdict);
      if (verdict.is_wrong()) advise_on_rounding(verdict);
      return;
    }
    compare(right).report(verdict);
    if (verdict.is_wrong() && test_.tier != Tier::kTimed) advise(verdict, test_.warp_size);
  }

 private:
  Comparison<T> compare(const Reference& right) const {
    Comparison<T> comparison(data_, buffer_.name);
    for (long long i = 0; i < buffer_.count; ++i) comparison.expect(i, right.value<T>(index_, i));
    return comparison;
  }

  Comparison<T> compare_reals(const Reference& right) const {
    // The tolerance depends on the sum of the magnitudes, which the reference computes if the sign
    // bits of its inputs are cleared.
    const Reference magnitudes(test_, data_,
                               [](const Format1Buffer& input, long long, unsigned word) {
                                 return input.element == Element::kFloat ? word & 0x7fffffff : word;
                               });
    Comparison<T> comparison(data_, buffer_.name);
    for (long long i = 0; i < buffer_.count; ++i) {
      comparison.expect_near(i, right.value<T>(index_, i),
                             rounding_bound(buffer_.terms) * magnitudes.value<T>(index_, i));
    }
    return comparison;
  }

  bool is_explained_by(const LeftOut& left_out) const override {
    const unsigned identity = values_of(test_) == Values::kFunctions ? Compose::identity : 0;
    const Reference without(test_, data_, [&](const Format1Buffer&, long long i, unsigned word) {
      return left_out.has(i) ? identity : word;
    });
    return compare(without).is_right();
  }

  const Case& test_;
  const Data& data_;
  const Format1Buffer& buffer_;
  int index_;
};

}  // namespace

void list_cases(Cases& cases) {
  const auto add = [&](Tier tier, int n, Values values) {
    cases.add(tier, {{"n", n}, values_parameter(values)});
  };
  std::vector<int> sizes(kSizes, std::end(kSizes));
  std::sort(sizes.begin(), sizes.end());
  for (const int n : sizes) {
    for (const int kind : kValues) {
      const auto values = static_cast<Values>(kind);
      // At larger sizes, the tolerance for reals is wide enough to hide a dropped element.
      if (values != Values::kReals || n <= 1025) add(Tier::kChecked, n, values);
    }
  }

  // In a lab whose buffers grow faster than n, the larger sizes of the sweep are left out.
  const Values exact = lab_uses(Values::kFunctions) ? Values::kFunctions : Values::kIntegers;
  for_sweep_sizes(kLauncher, [&](int n) {
    const warplab::Buffers buffers = lab_buffers({n, exact, cases.warp_size(), false});
    if (n >= sizes.front() && buffers.list[0].count <= 1 << 14) add(Tier::kSweep, n, exact);
  });
  for_ladder_sizes(kLauncher, usual_top(cases.warp_size()), [&](int n) {
    const bool could_round = exact == Values::kIntegers && n > 1 << 21;
    if (n >= sizes.front() && n <= kFullSize / 4 + 1)
      add(Tier::kLadder, n, could_round ? Values::kSigns : exact);
  });
  if (lab_uses(Values::kIntegers)) add(Tier::kTimed, kFullSize, Values::kSigns);
  if (lab_uses(Values::kFunctions)) add(Tier::kTimed, kFullSize, Values::kFunctions);
}

void list_buffers(const Case& test, Buffers& buffers) {
  for (const Format1Buffer& buffer : lab_buffers(format1_case(test)).list) {
    const Role role = buffer.role == Format1Role::kInput    ? Role::kInput
                      : buffer.role == Format1Role::kOutput ? Role::kOutput
                                                            : Role::kScratch;
    buffers.add({buffer.name != nullptr ? buffer.name : "", role, 4, buffer.count, true});
  }
}

void fill_inputs(const Case& test, const Data& data, Random& random) {
  for (const Format1Buffer& buffer : lab_buffers(format1_case(test)).list) {
    if (buffer.role != Format1Role::kInput || buffer.count == 0) continue;
    const Values values = values_of(test);
    if (buffer.element == Element::kFloat && values != Values::kFunctions) {
      fill_with_values(data.input<float>(buffer.name), values, random, test["n"]);
    } else {
      fill_with_values(data.input<int>(buffer.name),
                       values == Values::kReals ? Values::kIntegers : values, random, test["n"]);
    }
  }
}

void judge(const Case& test, const Data& data, Verdict& verdict) {
  const warplab::Buffers buffers = lab_buffers(format1_case(test));
  const Reference right(test, data, nullptr);
  for (int i = 0; i < kMaxBuffers && !verdict.is_wrong(); ++i) {
    const Format1Buffer& buffer = buffers.list[i];
    if (buffer.role != Format1Role::kOutput || buffer.count == 0) continue;
    if (buffer.element == Element::kFloat) {
      OutputJudge<float>(test, data, buffer, i).judge(right, verdict);
    } else {
      OutputJudge<int>(test, data, buffer, i).judge(right, verdict);
    }
  }
}

}  // namespace warplab::problem
