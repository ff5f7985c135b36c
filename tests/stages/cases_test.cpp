#include "course/cases.hpp"

#include <bit>
#include <cmath>
#include <functional>

#include <warplab/operators.hpp>

#include "support.hpp"

namespace warplab {
namespace {

template <typename T>
using Attempt = std::function<void(std::vector<T>& in, std::vector<T>& out)>;

// What a student is told about an attempt at the sample lab.
template <typename T>
std::string verdict_on(const Case& test, const Attempt<T>& attempt) {
  const CaseData data(Reference(test_double("libsample_cases.so")), test, 1);
  std::vector<T> in(data.buffers()[0].count);
  std::vector<T> out(data.buffers()[1].count);
  data.fill(0, std::as_writable_bytes(std::span(in)));
  data.fill(1, std::as_writable_bytes(std::span(out)));
  attempt(in, out);
  const auto finding = data.judge({std::as_bytes(std::span(in)), std::as_bytes(std::span(out))});
  return finding ? finding->message + " (" + finding->where + ") " + finding->explanation : "right";
}

void add_up(const std::vector<float>& in, std::vector<float>& out,
            const std::function<bool(int)>& counts = {}) {
  std::fill(out.begin(), out.end(), 0);
  for (int i = 0; i < std::ssize(in); ++i) out[i / 256] += !counts || counts(i) ? in[i] : 0;
}

std::string verdict_on_sum(int n, const std::function<bool(int)>& counts, int warp_size = 32) {
  return verdict_on<float>({n, Values::kIntegers, warp_size, false},
                           [&](auto& in, auto& out) { add_up(in, out, counts); });
}

std::string verdict_on_scan(int width, bool exclusive, bool swapped) {
  return verdict_on<int>({200, Values::kFunctions, 64, false}, [&](auto& in, auto& out) {
    int running = 0;
    for (int i = 0; i < std::ssize(in); ++i) {
      const int before = i % width == 0 ? Compose::identity : running;
      running = swapped ? Compose::combine(in[i], before) : Compose::combine(before, in[i]);
      out[i] = exclusive ? before : running;
    }
  });
}

TEST(Cases, PlanIsShortOrderedAndFollowsTheSeed) {
  const Lab lab{.sizes = {257, 1, 33, 70000}, .values = {Values::kIntegers, Values::kReals}};
  const std::vector<Case> cases = plan_cases(lab, 64, 1);
  std::vector<std::string> names(cases.size());
  std::transform(cases.begin(), cases.end(), names.begin(), describe);
  EXPECT_THAT(names, ElementsAre("n = 1, small integers", "n = 33, small integers",
                                 "n = 33, real numbers", "n = 257, small integers",
                                 "n = 257, real numbers", testing::_, "n = 70000, small integers"));
  const int prime = cases.at(5).n;
  for (int divisor = 2; divisor < prime; ++divisor) ASSERT_NE(prime % divisor, 0);
  EXPECT_EQ(plan_cases(lab, 32, 1).at(5).n, prime);
  EXPECT_NE(plan_cases(lab, 64, 2).at(5).n, prime);
}

TEST(Cases, ValuesKeepToTheirRanges) {
  std::vector<float> values(1001);
  const auto draw = [&](Values kind) {
    fill_with_values(std::as_writable_bytes(std::span(values)), Element::kFloat, kind, 7);
    return std::set<float>(values.begin(), values.end());
  };
  EXPECT_THAT(draw(Values::kIntegers), ElementsAre(-4, -3, -2, -1, 1, 2, 3, 4));
  EXPECT_THAT(draw(Values::kSigns), ElementsAre(-1, 1));
  const std::set<float> reals = draw(Values::kReals);
  EXPECT_NEAR(*reals.begin(), -0.99, 0.01);
  EXPECT_NEAR(*reals.rbegin(), 0.99, 0.01);
}

TEST(Verdict, RightAnswersPass) {
  EXPECT_EQ(verdict_on_sum(1000, {}), "right");
  EXPECT_EQ(verdict_on_scan(64, false, false), "right");
}

TEST(Verdict, RealsPassWithinRoundingOnly) {
  const auto verdict_with_error = [](float error) {
    return verdict_on<float>({1000, Values::kReals, 32, false}, [&](auto& in, auto& out) {
      add_up(in, out);
      out[2] += error;
    });
  };
  EXPECT_EQ(verdict_with_error(0), "right");
  EXPECT_THAT(verdict_with_error(0.01F), HasSubstr("more than rounding"));
  EXPECT_THAT(verdict_with_error(NAN), AllOf(HasSubstr("out[2] is NaN"), HasSubstr("never set")));
}

TEST(Verdict, UnwrittenOutputsAreNamed) {
  const Case test{1000, Values::kIntegers, 32, false};
  EXPECT_THAT(verdict_on<float>(test, [](auto&, auto&) {}),
              AllOf(HasSubstr("out[0] was never written"), HasSubstr("4 of 4 values are wrong"),
                    HasSubstr("(n = 1000, small integers)")));
  EXPECT_THAT(verdict_on<float>(test,
                                [](auto& in, auto& out) {
                                  add_up(in, out);
                                  out[3] = std::bit_cast<float>(kPoisonWord);
                                }),
              HasSubstr("rounded up"));
}

TEST(Verdict, ChangedInputIsNamed) {
  EXPECT_THAT(verdict_on<float>({10, Values::kIntegers, 32, false},
                                [](auto& in, auto& out) {
                                  add_up(in, out);
                                  in[4] = 9;
                                }),
              HasSubstr("the input in[4] was changed"));
}

TEST(Verdict, MissingElementsAreDiagnosed) {
  EXPECT_THAT(verdict_on_sum(1000, [](int i) { return i < 999; }), HasSubstr("last element"));
  EXPECT_THAT(verdict_on_sum(1000, [](int i) { return i > 0; }), HasSubstr("first element"));
  EXPECT_THAT(verdict_on_sum(1000, [](int i) { return i < 512; }), HasSubstr("powers of two"));
  EXPECT_THAT(verdict_on_sum(1000, [](int i) { return i < 768; }), HasSubstr("group of 256"));
  EXPECT_THAT(verdict_on_sum(1000, [](int i) { return i % 256 < 32; }), HasSubstr("first 32 of"));
  EXPECT_THAT(verdict_on_sum(
                  1000, [](int i) { return i % 64 < 32; }, 64),
              HasSubstr("first 32 lanes"));
}

TEST(Verdict, ScanMistakesAreDiagnosed) {
  EXPECT_THAT(verdict_on_scan(64, true, false), HasSubstr("this is an exclusive scan"));
  EXPECT_THAT(verdict_on_scan(64, false, true), HasSubstr("wrong order"));
  EXPECT_THAT(verdict_on_scan(32, false, false), HasSubstr("right for warps of 32 lanes"));
}

TEST(Verdict, NoDiagnosisIsInventedForAnUnknownMistake) {
  EXPECT_THAT(verdict_on<float>({1000, Values::kIntegers, 32, false},
                                [](auto& in, auto& out) {
                                  add_up(in, out);
                                  out[1] += 0.5F;
                                }),
              testing::EndsWith("1 of 4 values is wrong (n = 1000, small integers) "));
}

}  // namespace
}  // namespace warplab
