// A lab's cases: their sizes and values, and what a student is told about a wrong result.
#include "course/case_data.hpp"

#include <bit>
#include <cmath>
#include <functional>
#include <numeric>

#include <warplab/operators.hpp>
#include <warplab/problem/sizes.hpp>
#include <warplab/problem/values.hpp>

#include "support.hpp"

namespace warplab {
namespace {

template <typename T>
using Attempt = std::function<void(std::vector<T>& in, std::vector<T>& out)>;

struct Sample {
  int n;
  Values values;
  int warp_size;
};

// What a student is told about an attempt at the sample lab.
template <typename T>
std::string verdict_on(const Sample& sample, const Attempt<T>& attempt) {
  Case test;
  test.warp_size = sample.warp_size;
  const auto [name, value, words] = problem::values_parameter(sample.values);
  test.parameters = {{"n", sample.n}, {name, value, words}};
  const Problem problem(LabLibraryFiles{test_double("libsample_cases.so")});
  CaseData data(problem);
  data.prepare(test, 1);
  std::vector<T> in(sample.n);
  std::vector<T> out(data.buffers()[1].bytes / sizeof(T), std::bit_cast<T>(problem::kPoisonWord));
  std::ranges::copy(data.bytes(0), std::as_writable_bytes(std::span(in)).begin());
  attempt(in, out);
  const auto wrong = data.judge({std::as_bytes(std::span(in)), std::as_bytes(std::span(out)), {}});
  if (!wrong) return "right";
  return wrong->finding.message + " (" + wrong->finding.where + ") " + wrong->finding.explanation;
}

void add_up(const std::vector<float>& in, std::vector<float>& out,
            const std::function<bool(int)>& counts = {}) {
  std::fill(out.begin(), out.end(), 0);
  for (int i = 0; i < std::ssize(in); ++i) out[i / 256] += !counts || counts(i) ? in[i] : 0;
}

std::string verdict_on_sum(int n, const std::function<bool(int)>& counts, int warp_size = 32) {
  return verdict_on<float>({n, Values::kWideIntegers, warp_size},
                           [&](auto& in, auto& out) { add_up(in, out, counts); });
}

std::string verdict_on_scan(int width, bool exclusive, bool swapped) {
  return verdict_on<int>({200, Values::kFunctions, 64}, [&](auto& in, auto& out) {
    int running = 0;
    for (int i = 0; i < std::ssize(in); ++i) {
      const int before = i % width == 0 ? Compose::identity : running;
      running = swapped ? Compose::combine(in[i], before) : Compose::combine(before, in[i]);
      out[i] = exclusive ? before : running;
    }
  });
}

TEST(Cases, TheSweepHasEverySizeOnceInMixedOrder) {
  for (const auto launcher : {problem::Launcher::kHarness, problem::Launcher::kAnswer}) {
    std::vector<int> sizes;
    problem::for_sweep_sizes(launcher, [&](int n) { sizes.push_back(n); });
    std::vector<int> all(sizes.size());
    std::iota(all.begin(), all.end(), 1);
    EXPECT_GE(sizes.size(), 768);
    EXPECT_TRUE(std::ranges::is_permutation(sizes, all));
    EXPECT_NE(sizes, all);
  }
}

// In eighths, eight standard deviations of the sum must fit in the 24 bits of a float.
TEST(Cases, WideValuesSumExactlyAndTwoNeverCancel) {
  for (const int terms : {256, 1 << 16, 1 << 26}) {
    std::vector<float> values(1 << 16);
    Random random(3);
    problem::fill_with_values<float>({values.data(), std::ssize(values)}, Values::kWideIntegers,
                                     random, terms);
    const std::set<float> choices(values.begin(), values.end());
    double squares = 0;
    for (const float value : values) squares += 64.0 * value * value;
    EXPECT_LT(8 * std::sqrt(squares / static_cast<double>(values.size()) * terms), 1 << 24);
    EXPECT_GT(choices.size(), 100);
    for (const float value : choices) EXPECT_FALSE(choices.contains(-value)) << value;
  }
}

TEST(Cases, ValuesKeepToTheirRanges) {
  std::vector<float> values(1001);
  const auto draw = [&](Values kind) {
    Random random(7);
    problem::fill_with_values<float>({values.data(), std::ssize(values)}, kind, random, 1001);
    return std::set<float>(values.begin(), values.end());
  };
  EXPECT_THAT(draw(Values::kIntegers), ElementsAre(-4, -3, -2, -1, 1, 2, 3, 4));
  EXPECT_THAT(draw(Values::kSigns), ElementsAre(-1, 1));
  const std::set<float> reals = draw(Values::kReals);
  EXPECT_NEAR(*reals.begin(), -0.99, 0.01);
  EXPECT_NEAR(*reals.rbegin(), 0.99, 0.01);
}

std::vector<double> numbers_from(const std::string& text) {
  const ScratchFolder folder;
  write_file(folder.path() / "in.txt", text);
  return DataFiles({folder.path()}).numbers_in("in.txt");
}

TEST(DataFiles, AreReadAsPeopleSaveThemOrRefusedWithTheirLine) {
  for (const char* text : {"1 -2.5\n3e2", "\xef\xbb\xbf# in\r\n1\t-2.5\r\n\r\n+300  # last\r\n",
                           "%%MatrixMarket\n1, -2.5,\n,,\n300,,\n"})
    EXPECT_THAT(numbers_from(text), ElementsAre(1, -2.5, 300)) << text;
  for (const char* text : {"1\n1,5 2,5", "1\n1;2", "1\nx,y", "1\n1,,2"})
    EXPECT_THAT(fault_from([&] { numbers_from(text); }), HasSubstr("in.txt:2: ")) << text;
  EXPECT_THAT(fault_from([] { DataFiles({"/"}).bytes_of("../in.txt"); }),
              HasSubstr("not inside data/"));
}

TEST(Verdict, RightAnswersPass) {
  EXPECT_EQ(verdict_on_sum(1000, {}), "right");
  EXPECT_EQ(verdict_on_scan(64, false, false), "right");
}

TEST(Verdict, RealsPassWithinRoundingOnly) {
  const auto verdict_with_error = [](float error) {
    return verdict_on<float>({1000, Values::kReals, 32}, [&](auto& in, auto& out) {
      add_up(in, out);
      out[2] += error;
    });
  };
  EXPECT_EQ(verdict_with_error(0), "right");
  EXPECT_THAT(verdict_with_error(0.01F), HasSubstr("more than rounding"));
  EXPECT_THAT(verdict_with_error(NAN), AllOf(HasSubstr("out[2] is NaN"), HasSubstr("never set")));
}

TEST(Verdict, UnwrittenOutputsAreNamed) {
  const Sample test{1000, Values::kIntegers, 32};
  EXPECT_THAT(verdict_on<float>(test, [](auto&, auto&) {}),
              AllOf(HasSubstr("out[0] was never written"), HasSubstr("4 of 4 values are wrong"),
                    HasSubstr("(n = 1000, small integers)")));
  EXPECT_THAT(verdict_on<float>(test,
                                [](auto& in, auto& out) {
                                  add_up(in, out);
                                  out[3] = std::bit_cast<float>(problem::kPoisonWord);
                                }),
              HasSubstr("rounded up"));
}

TEST(Verdict, ChangedInputIsNamed) {
  EXPECT_THAT(verdict_on<float>({10, Values::kIntegers, 32},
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
  EXPECT_THAT(verdict_on<float>({1000, Values::kIntegers, 32},
                                [](auto& in, auto& out) {
                                  add_up(in, out);
                                  out[1] += 0.5F;
                                }),
              testing::EndsWith("1 of 4 values is wrong (n = 1000, small integers) "));
}

}  // namespace
}  // namespace warplab
