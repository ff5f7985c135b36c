// No wrong answer gets full marks, and no right one loses points, at the real sizes.
#include "grade/score/mutants.hpp"
#include "grading.hpp"

namespace warplab {
namespace {

// The answers in tests/answers whose first line says "right", or "wrong".
std::vector<std::string> answers_that_are(const std::string& verdict) {
  std::set<std::string> names;
  for (const fs::path& file : fs::directory_iterator(find_kit().root / "tests/answers")) {
    if (read_file(file).starts_with("// expect: " + verdict)) names.insert(file.stem());
  }
  return {names.begin(), names.end()};
}

// Each is for the lab whose number starts its name.
class OtherAnswer : public testing::TestWithParam<std::string> {};

TEST_P(OtherAnswer, IsGradedAsItsFirstLineSays) {
  const std::string text = other_answer(GetParam());
  const LabReport report = grade(lab_numbered(GetParam().substr(0, 2)), text, Depth::kFirstError);
  const bool is_wrong = std::ranges::count(answers_that_are("wrong"), GetParam()) != 0;
  EXPECT_EQ(has_errors(report.findings), is_wrong) << text_of(report.findings);
  EXPECT_THAT(error_kinds(report.findings), Not(Contains("build")));
  EXPECT_EQ(report.synchronisation.score < report.synchronisation.max_score, is_wrong);
}

std::string name_of_answer(const testing::TestParamInfo<std::string>& info) {
  return replace_all(info.param, "-", "_");
}

// The reductions are the quickest labs to grade.
std::vector<std::string> wrong_answers(bool to_reductions) {
  std::vector<std::string> names = answers_that_are("wrong");
  std::erase_if(names, [&](const std::string& name) {
    return lab_numbered(name.substr(0, 2)).id.ends_with("-reduction") != to_reductions;
  });
  return names;
}

INSTANTIATE_TEST_SUITE_P(SlowWrong, OtherAnswer, testing::ValuesIn(wrong_answers(true)),
                         name_of_answer);
INSTANTIATE_TEST_SUITE_P(LongWrong, OtherAnswer, testing::ValuesIn(wrong_answers(false)),
                         name_of_answer);
INSTANTIATE_TEST_SUITE_P(LongRight, OtherAnswer, testing::ValuesIn(answers_that_are("right")),
                         name_of_answer);

TEST(LongTiers, AWastefulProductOfThinMatricesLosesOnlyItsSpeed) {
  const Lab lab = lab_numbered("10");
  const std::string answer =
      edited(solution_of(lab), "(columns + TILE - 1) / TILE, (rows + TILE - 1) / TILE",
             "(columns + SIDE - 1) / SIDE, (rows + SIDE - 1) / SIDE");
  EXPECT_EQ(grade(lab, answer, Depth::kWhole).score(), 60);
}

TEST(LongTiers, TheIdentityCanBeUsedWhereItNeedsAnAddress) {
  if (!find_nvcc()) GTEST_SKIP() << "nvcc is not installed";
  const Submission work;
  work.save("4", other_answer("04-volatile-warpsize"));
  const Outcome outcome =
      warplab({"grade", "4", "--quick", "--frontend", "nvcc", "--from", work.root()});
  EXPECT_THAT(outcome.output, HasSubstr("synchronisation  40/40"));
}

std::string lab_5_with(const std::string& before_the_launches) {
  return edited(solution_of(lab_numbered("5")), "  const int needed",
                before_the_launches + "\n  const int needed");
}

TEST(SlowTiers, AQuickScoreIsProvisional) {
  const std::string answer = lab_5_with("if (n == 1 << 18) --n;");
  const LabReport quick = grade(lab_numbered("5"), answer);
  EXPECT_EQ(quick.score(), 100);
  EXPECT_THAT(render(quick, {}), HasSubstr("100/100 (provisional"));

  const LabReport whole = grade(lab_numbered("5"), answer, Depth::kWhole);
  EXPECT_EQ(whole.score(), 30);  // for the two groups of small cases, and for keeping the rules
  EXPECT_THAT(render(whole, {}), AllOf(HasSubstr("n = 262144"), Not(HasSubstr("provisional"))));
}

TEST(SlowTiers, AWrongAnswerStopsAtItsFirstFailingTier) {
  const auto tiers_reached = [](const std::string& mistake) {
    std::set<Tier> tiers;
    GradeOptions options = options_for(Depth::kWhole);
    options.on_case = [&](const Lab&, const Case& test) {
      if (test.is_listed()) tiers.insert(test.tier);
    };
    Builder builder(find_kit(), Frontend::kAuto);
    Grader(builder, options).grade_text(lab_numbered("5"), lab_5_with(mistake));
    return tiers.size();
  };
  EXPECT_EQ(tiers_reached("if (n == 2) --n;"), 1);
  EXPECT_EQ(tiers_reached("if (n == 700) --n;"), 2);
  EXPECT_EQ(tiers_reached("if (n == 2048) --n;"), 3);
}

TEST(SlowTiers, ReportAFailureAtItsSmallestSize) {
  EXPECT_THAT(
      text_of(grade(lab_numbered("5"), lab_5_with("if (n % 100 == 2) n -= n > 2;")).findings),
      AllOf(HasSubstr("n = 102,"), HasSubstr("last element")));
}

// The ladder stops sooner with 64 lanes, so it has nothing to say of this size.
TEST(SlowTiers, BlameTheWidthOnlyIfTheOtherPassesThatSize) {
  EXPECT_THAT(
      text_of(grade(lab_numbered("5"), lab_5_with("if (n == (1 << 24) + 1) --n;"), Depth::kWhole)
                  .findings),
      AllOf(HasSubstr("n = 16777217"), Not(HasSubstr("lanes"))));
}

TEST(SlowTiers, SayWhenAFailureNeedsAnEarlierCall) {
  const std::string stale = other_answer("05-stale-partials");
  EXPECT_THAT(text_of(grade(lab_numbered("5"), stale).findings),
              AllOf(HasSubstr("right by itself"), HasSubstr(" then n=1'")));
}

TEST(SlowTiers, NeedNoTimedCaseAt64Lanes) {
  const Assignment softmax("softmax");
  softmax.edit("cases.cpp", "add(Tier::kTimed", "if (cases.warp_size() == 32) add(Tier::kTimed");
  const std::string with_a_line_for_large_cases =
      edited(softmax.answer(), "  float sum = 0;",
             "  float sum = 0;\n  if (gridDim.x == 512)\n    __syncwarp();");
  const LabReport report = grade(softmax.lab(), with_a_line_for_large_cases, Depth::kWhole);
  EXPECT_THAT(report.findings, IsEmpty()) << text_of(report.findings);
}

TEST(SlowTiers, DoNotHoldTheNumberOfCallsAgainstAnAnswer) {
  const LabReport report = grade(lab_numbered("5"), lab_5_with(R"(
      void* leaked;
      GPU_CHECK(gpuMalloc(&leaked, 8 << 20));
      cudaStream_t stream;
      GPU_CHECK(cudaStreamCreate(&stream));
      printf("%2000d\n", n);)"));
  EXPECT_EQ(report.score(), 100) << text_of(report.findings);
}

TEST(LongTiers, AnAnswerThatIsTooSlowLosesOnlyPointsForSpeed) {
  const LabReport report =
      grade(lab_numbered("2"), other_answer("02-large-local-array"), Depth::kWhole);
  EXPECT_EQ(report.score(), 60) << text_of(report.findings);
  EXPECT_THAT(render(report, {}),
              AllOf(HasSubstr("were left out"), HasSubstr("too slow to simulate")));
}

TEST(SlowTiers, AHangInALargeCaseIsNotTakenForSlowness) {
  const LabReport report = grade(
      lab_numbered("5"),
      edited(
          solution_of(lab_numbered("5")), "  float sum = 0;",
          "  float sum = 0;\n  if (n == 1 << 18) for (volatile unsigned i = 0; i != 1; i += 2);"),
      Depth::kWhole);
  EXPECT_THAT(error_kinds(report.findings), ElementsAre("timeout"));
  EXPECT_LT(report.results.score, 20);
}

// It drops half of each block's elements, which is right by chance in a few cases.
TEST(Tiers, LuckDoesNotMoveAScore) {
  const Lab lab = lab_numbered("2");
  const std::string answer = edited(solution_of(lab), "distance > 0", "distance > 1");
  for (const uint64_t seed : {1, 2, 3})
    EXPECT_EQ(grade(lab, answer, Depth::kWhole, seed).score(), 0);
}

TEST(SlowTiers, ARaceDoesNotHideAWrongResultOfTheOptimisedBuild) {
  const LabReport report =
      grade(lab_numbered("2"), other_answer("02-wrong-and-racy-when-optimised"), Depth::kWhole);
  EXPECT_THAT(error_kinds(report.findings), Contains("wrong-result"));
  EXPECT_LT(report.results.score, 20);
}

TEST(Mutants, ChangeCodeButNotComments) {
  std::vector<std::string> sources;
  for (const Mutant& mutant :
       mutants_of("#include <a>\nvoid f() { // 1 < 2\nif (i < 1) g(\"+\"); }")) {
    EXPECT_EQ(mutant.line, 3);
    sources.push_back(mutant.source.substr(mutant.source.rfind('\n') + 1));
  }
  EXPECT_THAT(sources, ElementsAre("; }", "if (true) g(\"+\"); }", "if (i <= 1) g(\"+\"); }",
                                   "if (i < 2) g(\"+\"); }", "if (i < 0) g(\"+\"); }"));
}

}  // namespace
}  // namespace warplab
